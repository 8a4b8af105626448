package dev.jdbcgovernor.internal.execution;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.stream.Stream;

/**
 * Tells the statements of Flyway and Liquibase, to which no rule applies: a migration that is
 * refused or cancelled halfway leaves an application that cannot start.
 *
 * <p>The stack tells for certain, but is too dear to walk for every statement. Both tools begin by
 * asking which database they have, so only a thread that was seen to do so is looked at, and only
 * until it runs a statement of its own.
 */
public final class Migrations {
  private static final List<String> TOOLS = List.of("org.flywaydb.", "liquibase.");

  /** Enough for our own frames, a pool's and a few other wrappers'. */
  private static final int NEAR_CALLERS = 24;

  /** Only a thread's own entry matters to it, and it sees its own write. */
  private static List<WeakReference<Thread>> suspects = List.of();

  private Migrations() {}

  public static void databaseProductAsked() {
    if (!isSuspect() && toolIsAmongCallers(NEAR_CALLERS)) {
      setSuspect(true);
    }
  }

  static boolean runOnThisThread() {
    if (!isSuspect()) {
      return false;
    }
    boolean migrating = toolIsAmongCallers(Long.MAX_VALUE);
    if (!migrating) {
      setSuspect(false);
    }
    return migrating;
  }

  private static boolean isSuspect() {
    List<WeakReference<Thread>> threads = suspects;
    for (int i = 0; i < threads.size(); i++) {
      if (threads.get(i).refersTo(Thread.currentThread())) {
        return true;
      }
    }
    return false;
  }

  /** Threads that have ended go as well. */
  private static synchronized void setSuspect(boolean suspect) {
    Thread current = Thread.currentThread();
    Stream<Thread> others =
        suspects.stream()
            .map(WeakReference::get)
            .filter(thread -> thread != null && thread != current && thread.isAlive());
    suspects =
        Stream.concat(others, suspect ? Stream.of(current) : Stream.empty())
            .map(WeakReference::new)
            .toList();
  }

  private static boolean toolIsAmongCallers(long depth) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(depth)
                    .map(StackWalker.StackFrame::getClassName)
                    .anyMatch(name -> TOOLS.stream().anyMatch(name::startsWith)));
  }
}
