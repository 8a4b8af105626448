package dev.jdbcgovernor.spring.jobs;

import static dev.jdbcgovernor.spring.jobs.GovernorJobsAutoConfiguration.JOB;

import dev.jdbcgovernor.Governor;
import org.jspecify.annotations.Nullable;

/** Keeps a thread's tag between two callbacks of a library that has none around the work. */
final class ThreadJob {
  @SuppressWarnings("ThreadLocalUsage") // One job may run inside another, so each has its own.
  private final ThreadLocal<Governor.@Nullable Scope> open = new ThreadLocal<>();

  void begin(@Nullable Object job) {
    end();
    open.set(Governor.tag(JOB, job));
  }

  /** It may come without a beginning, when another callback has failed. */
  void end() {
    Governor.Scope scope = open.get();
    open.remove();
    if (scope != null) {
      scope.close();
    }
  }
}
