package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.AdviceSnapshot;
import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.FleetView;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.Peers;
import dev.jdbcgovernor.internal.fleet.Replies;
import dev.jdbcgovernor.internal.fleet.SharedRules;
import dev.jdbcgovernor.internal.rules.EncodedText;
import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.store.InvalidEditException;
import dev.jdbcgovernor.internal.rules.store.RulesContent;
import dev.jdbcgovernor.internal.rules.store.RulesEdit;
import dev.jdbcgovernor.internal.rules.store.RulesStore;
import dev.jdbcgovernor.internal.runtime.FleetMembership;
import dev.jdbcgovernor.internal.runtime.MemberQueries;
import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesDocument;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An operator's connection to a fleet. */
public final class FleetAdminClient implements FleetOperator {
  private final Peers peers;
  private final MemberQueries members;

  private FleetAdminClient(Peers peers) {
    this.peers = peers;
    this.members = new MemberQueries(() -> peers, null);
    members.listenTo(peers);
  }

  public static FleetOperator open(String uri, String prefix) throws SQLException {
    FleetAddress address = new FleetAddress(uri, Settings.fleetPrefix(prefix));
    try {
      return new FleetAdminClient(
          FleetMembership.provider().connectAsOperator(address, Log::write));
    } catch (IllegalArgumentException e) {
      throw Settings.invalid("The fleet's address " + e.getMessage());
    } catch (IOException e) {
      throw new SQLTransientConnectionException(e.getMessage(), "08001");
    }
  }

  @Override
  public List<String> members() throws SQLException {
    return await(peers.memberList()).members();
  }

  @Override
  public FleetView<QueueSnapshot> queues() {
    return members.ask(Questions.QUEUES, "");
  }

  @Override
  public FleetView<StatementSnapshot> activity() {
    return members.ask(Questions.ACTIVITY, "");
  }

  @Override
  public FleetView<AdviceSnapshot> advice() {
    return members.ask(Questions.ADVICE, "");
  }

  @Override
  public List<String> execute(String script, String warehouse) throws SQLException {
    List<Command> commands = CommandParser.parseAll(script, warehouse);
    await(peers.memberList());
    return CommandGroup.run(new RemoteCommandTarget(), commands);
  }

  @Override
  public Optional<StoredRules> pull() throws SQLException {
    SharedRules.Stored stored = await(peers.rules().read(SharedRules.NONE));
    return stored.version() == SharedRules.NONE
        ? Optional.empty()
        : Optional.of(new StoredRules(stored.version(), stored.text()));
  }

  @Override
  public List<String> push(RulesDocument rules) throws SQLException {
    return replace(rules, SharedRules.ANY);
  }

  @Override
  public List<String> push(RulesDocument rules, long expectedVersion) throws SQLException {
    if (expectedVersion < 0) {
      throw new SQLNonTransientException("A version is not negative", "22023");
    }
    return replace(rules, expectedVersion);
  }

  @Override
  public void close() {
    peers.close();
  }

  private List<String> replace(RulesDocument rules, long expected) throws SQLException {
    String text;
    try {
      text = EncodedText.decode(rules.content()).text();
    } catch (IOException e) {
      throw new IllegalStateException("A document has been decoded before", e);
    }
    long version = await(peers.rules().replace(expected, text));
    if (version == SharedRules.NONE) {
      throw new SQLNonTransientException(
          "The rules of the fleet are no longer at version " + expected + "; pull them again",
          "40001");
    }
    return Rollout.announce(members, version);
  }

  private static <T> T await(CompletableFuture<T> reply) throws SQLException {
    try {
      return Replies.await(reply);
    } catch (IOException e) {
      throw new SQLTransientConnectionException(e.getMessage(), "08006");
    }
  }

  /** Reads the rules only for a command that needs them. */
  private final class RemoteCommandTarget implements CommandTarget {
    private @Nullable RulesStore store;

    @Override
    public MemberQueries members() {
      return members;
    }

    @Override
    public Rules rules() throws SQLException {
      return pull().isEmpty() ? Rules.empty() : store().rules();
    }

    /** An operator cannot see the members' settings, so this is always allowed. */
    @Override
    public boolean allowsServerless() {
      return true;
    }

    @Override
    public List<String> edit(List<RulesEdit> edits, Runnable onceAccepted)
        throws InvalidEditException, SQLException {
      if (store().version() == SharedRules.NONE) {
        // They may be lost, and about to be put back; or the members have rules of their own.
        throw new SQLNonTransientException(
            "The fleet keeps no rules in Redis. If its members use a rules file, change that; else push one first",
            "55000");
      }
      long version = store().apply(edits).version();
      onceAccepted.run();
      return Rollout.announce(members, version);
    }

    private RulesStore store() throws SQLException {
      try {
        if (store == null) {
          RulesStore fetched = RulesStore.inFleet(() -> peers, RulesContent.empty());
          fetched.fetch();
          store = fetched;
        }
        return store;
      } catch (InvalidRulesException e) {
        throw new SQLNonTransientException(e.getMessage(), "58030");
      } catch (IOException e) {
        throw new SQLTransientConnectionException(e.getMessage(), "08006");
      }
    }
  }
}
