package dev.jdbcgovernor.internal.rules.store;

import dev.jdbcgovernor.internal.rules.InvalidRulesException;
import dev.jdbcgovernor.internal.rules.store.InvalidEditException.Kind;
import dev.jdbcgovernor.internal.rules.store.RulesStore.Change;
import dev.jdbcgovernor.rules.Rules;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rules in a file that people and other JVMs change too.
 *
 * <p>The rules in force are always those of the last good content, plus the edits that could not be
 * written to it. Such edits go into the file with the next write that succeeds. If the file gets
 * other valid content first, that wins and they are forgotten.
 */
final class FileStorage implements Storage {
  private static final long STABLE_NANOS = Duration.ofMillis(500).toNanos();
  private static final int MAX_WRITE_ATTEMPTS = 3;

  /** {@code rules} are those of {@code good} after the {@code unstored} edits. */
  private record State(FileSnapshot good, List<RulesEdit> unstored, Rules rules) {
    static State of(FileSnapshot snapshot) throws InvalidRulesException {
      return new State(snapshot, List.of(), snapshot.parse());
    }

    State after(FileSnapshot snapshot) throws InvalidRulesException {
      return snapshot.isSameAs(good) ? this : of(snapshot);
    }

    State edited(List<RulesEdit> edits, Instant now) throws InvalidEditException {
      List<RulesEdit> all = RulesEditor.afterExpiries(edits, rules, now);
      return new State(
          good,
          Stream.concat(unstored.stream(), all.stream()).toList(),
          RulesEditor.apply(rules, all));
    }
  }

  /** Content that is new, and when a poll first found it. */
  private record PendingChange(FileSnapshot snapshot, long sinceNanos) {}

  private final String path;
  private final Duration lockTimeout;
  private volatile State state;
  private FileSnapshot lastReported;
  private @Nullable PendingChange pending;

  FileStorage(String path, Duration lockTimeout) throws InvalidRulesException {
    this.path = path;
    this.lockTimeout = lockTimeout;
    lastReported = FileSnapshot.of(path);
    state = State.of(lastReported);
  }

  @Override
  public Rules rules() {
    return state.rules();
  }

  @Override
  public Optional<Rules> poll(long nowNanos) throws InvalidRulesException {
    FileSnapshot snapshot = FileSnapshot.of(path);
    if (snapshot.isSameAs(lastReported)) {
      pending = null;
    } else if (pending == null || !snapshot.isSameAs(pending.snapshot())) {
      pending = new PendingChange(snapshot, nowNanos);
    } else if (nowNanos - pending.sinceNanos() >= STABLE_NANOS) {
      accept(snapshot);
      return Optional.of(rules());
    }
    return Optional.empty();
  }

  @Override
  public void reload() throws InvalidRulesException {
    accept(FileSnapshot.of(path));
  }

  @Override
  public Change apply(List<RulesEdit> edits, Instant now) throws InvalidEditException {
    try {
      for (int attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt++) {
        if (tryToStore(edits, now)) {
          return new Change(rules(), null);
        }
      }
      throw refusal("something else keeps changing it");
    } catch (TimeoutException e) {
      throw refusal("another writer has held its lock for " + lockTimeout.toMillis() + " ms");
    } catch (InterruptedException | ClosedByInterruptException e) {
      Thread.currentThread().interrupt();
      throw refusal("the thread was interrupted");
    } catch (InvalidRulesException e) {
      return applyInMemory(edits, now, whyUnusable(e));
    } catch (AccessDeniedException e) {
      return applyInMemory(edits, now, whyUnwritable("no permission for " + e.getFile()));
    } catch (IOException e) {
      return applyInMemory(edits, now, whyUnwritable(e.getMessage()));
    }
  }

  /** Returns false if the file changed in the meantime, and so was not written. */
  private boolean tryToStore(List<RulesEdit> edits, Instant now)
      throws InvalidEditException,
          InvalidRulesException,
          IOException,
          InterruptedException,
          TimeoutException {
    try (LockedFile file = LockedFile.lock(Path.of(path), lockTimeout)) {
      FileSnapshot before = FileSnapshot.of(path);
      State edited = state.after(before).edited(edits, now);
      FileSnapshot after =
          before.with(RulesText.edit(before.content(), edited.unstored(), edited.rules()));
      if (!after.isSameAs(before)
          && !file.replace(after.content(), () -> FileSnapshot.of(path).isSameAs(before))) {
        return false;
      }
      state = new State(after, List.of(), edited.rules());
      markReported(after);
      return true;
    }
  }

  private Change applyInMemory(List<RulesEdit> edits, Instant now, String why)
      throws InvalidEditException {
    // On top of the newest content, or else the next poll would undo the edits.
    FileSnapshot snapshot = FileSnapshot.of(path);
    try {
      state = state.after(snapshot).edited(edits, now);
      markReported(snapshot);
      return new Change(rules(), why);
    } catch (InvalidRulesException e) {
      state = state.edited(edits, now);
      return new Change(rules(), whyUnusable(e));
    }
  }

  private void accept(FileSnapshot snapshot) throws InvalidRulesException {
    markReported(snapshot);
    state = state.after(snapshot);
  }

  private void markReported(FileSnapshot snapshot) {
    lastReported = snapshot;
    pending = null;
  }

  private static String whyUnusable(InvalidRulesException problem) {
    return "the rules file cannot be used as it is (" + problem.getMessage() + ")";
  }

  private String whyUnwritable(@Nullable String problem) {
    return "the rules file " + path + " cannot be written (" + problem + ")";
  }

  private InvalidEditException refusal(String cause) {
    return new InvalidEditException(
        Kind.STORE,
        "the rules file " + path + " was not written, and nothing has changed: " + cause);
  }
}
