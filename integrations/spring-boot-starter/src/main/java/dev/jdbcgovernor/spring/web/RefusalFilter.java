package dev.jdbcgovernor.spring.web;

import dev.jdbcgovernor.Governor;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.function.LongSupplier;

/**
 * Answers a refusal that the application has not handled with status 503. As a filter it also sees
 * those that other filters meet, such as Spring Security's look-up of a user.
 */
final class RefusalFilter extends HttpFilter {
  private static final long serialVersionUID = 1;
  private static final System.Logger LOG = System.getLogger("dev.jdbcgovernor");
  private static final String RETRY_AFTER_SECONDS = "1";

  private final transient RefusalDelay delay;

  RefusalFilter(LongSupplier nanoClock) {
    this.delay = new RefusalDelay(nanoClock);
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    try {
      chain.doFilter(request, response);
    } catch (IOException | ServletException | RuntimeException failure) {
      if (!Governor.isRefusal(failure) || response.isCommitted()) {
        throw failure;
      }
      // The path may hold a user's values, and so may the messages around ours.
      Object route = request.getAttribute(RouteTags.LATEST_ROUTE);
      LOG.log(
          Level.WARNING,
          () ->
              "Answered %s with 503: %s"
                  .formatted(route == null ? "a request" : route, refusalIn(failure).getMessage()));
      // The error page would cost a second dispatch in a flood, and may need the database itself.
      response.resetBuffer();
      response.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
      response.setHeader("Retry-After", RETRY_AFTER_SECONDS);
      response.setContentLength(0);
      delay.apply(request);
    }
  }

  private static Throwable refusalIn(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause != null && Governor.isRefusal(cause) ? refusalIn(cause) : failure;
  }
}
