package dev.jdbcgovernor;

import dev.jdbcgovernor.internal.admin.FleetAdminClient;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.rules.RulesDocument;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Watches and steers a fleet from outside, with no database and without becoming a member. It needs
 * {@code jdbc-governor-redis}. Once Redis has been lost, connect again.
 *
 * <pre>{@code
 * try (FleetOperator fleet = FleetOperator.connect("redis://redis", FleetOperator.DEFAULT_PREFIX)) {
 *   fleet.activity().rows().forEach(System.out::println);
 * }
 * }</pre>
 */
public interface FleetOperator extends AutoCloseable {
  /** The default of {@code governor.fleet_prefix}. */
  String DEFAULT_PREFIX = FleetAddress.DEFAULT_PREFIX;

  /**
   * The rules as Redis has them.
   *
   * @param version when they were changed, in milliseconds since 1970 on Redis's clock
   * @param text a rules file, comments and all
   */
  record StoredRules(long version, String text) {}

  /**
   * Connects to a fleet's Redis.
   *
   * @param uri as in {@code governor.fleet}
   * @param prefix as in {@code governor.fleet_prefix}
   * @return an operator that any thread may use
   * @throws SQLException if an argument is wrong, or Redis cannot be reached
   */
  static FleetOperator connect(String uri, String prefix) throws SQLException {
    return FleetAdminClient.open(uri, prefix);
  }

  /**
   * Lists the members.
   *
   * @return their names, sorted
   * @throws SQLException if Redis cannot be reached
   */
  List<String> members() throws SQLException;

  /**
   * Asks each member for its queues, and waits up to five seconds.
   *
   * @return their limits, and each member's own counts
   */
  FleetView<QueueSnapshot> queues();

  /**
   * Asks each member for its statements, and waits up to five seconds.
   *
   * @return those that run or wait, oldest first
   */
  FleetView<StatementSnapshot> activity();

  /**
   * Asks each member for its {@linkplain Governor#advise advice}, and waits up to five seconds.
   *
   * @return each member's own, with the most valuable first
   */
  FleetView<AdviceSnapshot> advice();

  /**
   * Runs {@code CALL hg_*} and {@code GOVERNOR} commands on the whole fleet, all or none.
   *
   * @param script one or more, separated by semicolons
   * @param warehouse that of the commands which name none
   * @return how many members have applied a change of the rules, any warnings, and then the lines
   *     of each {@code GOVERNOR SHOW}
   * @throws SQLException if a command is wrong, or Redis cannot be reached
   */
  List<String> execute(String script, String warehouse) throws SQLException;

  /**
   * Reads the rules of members with {@code governor.rules=fleet}.
   *
   * @return empty if Redis has none
   * @throws SQLException if Redis cannot be reached
   */
  Optional<StoredRules> pull() throws SQLException;

  /**
   * Replaces those rules, whatever they are.
   *
   * @param rules the new ones
   * @return how many members have applied them, and any warnings
   * @throws SQLException if Redis cannot be reached
   */
  List<String> push(RulesDocument rules) throws SQLException;

  /**
   * Replaces those rules, unless they have changed since they were pulled.
   *
   * @param rules the new ones
   * @param expectedVersion from {@link #pull}; 0 expects that there are none
   * @return how many members have applied them, and any warnings
   * @throws SQLException with {@code 40001} if they have changed, or if Redis cannot be reached
   */
  List<String> push(RulesDocument rules, long expectedVersion) throws SQLException;

  @Override
  void close();
}
