package dev.jdbcgovernor.internal.admission;

import org.jspecify.annotations.Nullable;

/**
 * Remembers when each thread last returned a quick borrow, so that a thread in a loop need not have
 * its stack searched at every turn. Threads may push each other out, which only costs a search. Its
 * {@link GateState} owns it.
 */
final class LastReturns {
  private static final int THREADS = 256;

  private final long[] threadIds = new long[THREADS];
  private final long[] times = new long[THREADS];
  private final @Nullable String[] callers = new String[THREADS];

  void record(Borrow ended, long now) {
    int index = indexOf(ended.thread);
    // No thread has the id 0.
    threadIds[index] = ended.isOld(now) ? 0 : ended.thread.getId();
    times[index] = now;
    callers[index] = ended.assumedCaller();
  }

  /** Whether the thread's last borrow was quick, and ended after that time. */
  boolean hasReturnedSince(Thread thread, long time) {
    int index = indexOf(thread);
    return threadIds[index] == thread.getId() && times[index] - time > 0;
  }

  /** The caller of such a borrow. It is null if there was none, or nobody looked for it. */
  @Nullable String callerSince(Thread thread, long time) {
    return hasReturnedSince(thread, time) ? callers[indexOf(thread)] : null;
  }

  private static int indexOf(Thread thread) {
    return (int) (thread.getId() % THREADS);
  }
}
