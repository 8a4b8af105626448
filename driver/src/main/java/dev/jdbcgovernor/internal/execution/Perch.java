package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.util.Reflection;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A place where other threads can find an execution that has no ticket. It has room for one. */
class Perch {
  private static final VarHandle RUN =
      Reflection.field(MethodHandles.lookup(), "run", Execution.class);

  /** For executions that begin without a connection. Threads that collide here take tickets. */
  static final List<Perch> WITHOUT_CONNECTION = Stream.generate(Perch::new).limit(128).toList();

  private volatile @Nullable Execution run;

  static Perch withoutConnection() {
    return WITHOUT_CONNECTION.get(System.identityHashCode(Thread.currentThread()) & 127);
  }

  final @Nullable Execution run() {
    return run;
  }

  final boolean take(Execution newcomer) {
    return RUN.compareAndSet(this, (Execution) null, newcomer);
  }

  /** Only for the one that has taken it. */
  final void vacate() {
    RUN.setOpaque(this, (Execution) null);
  }
}
