package dev.jdbcgovernor;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admission.ServerThreads;
import java.util.function.IntSupplier;

/**
 * The request threads of one web server. When threads that wait for a connection or in a queue are
 * about to take the last tenth of them, and quick requests have come lately, the newest waiter of
 * the heaviest caller is refused with SQLState 53400. The Spring Boot starter sets this up itself.
 *
 * <pre>{@code
 * RequestThreads threads = new RequestThreads(() -> 200);
 * // In a filter around every request:
 * try (var request = threads.enter()) {
 *   chain.doFilter(servletRequest, servletResponse);
 * }
 * }</pre>
 */
public final class RequestThreads {
  private final ServerThreads threads;

  /**
   * Describes a server's threads.
   *
   * @param maxThreads how many requests the server can run at once, or 0 if that has no limit. It
   *     is asked often, and must be quick.
   */
  public RequestThreads(IntSupplier maxThreads) {
    this.threads = new ServerThreads(requireNonNull(maxThreads, "maxThreads"), System::nanoTime);
  }

  /**
   * Notes that the calling thread serves a request.
   *
   * @return what that thread closes when it is free again
   */
  public Governor.Scope enter() {
    return threads.enter()::run;
  }
}
