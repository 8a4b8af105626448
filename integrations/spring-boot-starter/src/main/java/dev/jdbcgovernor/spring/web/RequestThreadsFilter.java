package dev.jdbcgovernor.spring.web;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.RequestThreads;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import org.springframework.context.ApplicationContext;
import org.springframework.util.function.SingletonSupplier;

/** Tells the governor which of the web server's threads are in use. */
final class RequestThreadsFilter implements Filter {
  private final SingletonSupplier<RequestThreads> threads;

  RequestThreadsFilter(ApplicationContext context) {
    // The server has its threads only once it runs, so the first request looks at them.
    threads =
        SingletonSupplier.of(
            () -> {
              int maximum = WebServerThreads.maximumOf(context);
              return new RequestThreads(() -> maximum);
            });
  }

  @Override
  @SuppressWarnings("try") // The scope is only held.
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    try (Governor.Scope unused = threads.obtain().enter()) {
      chain.doFilter(request, response);
    }
  }
}
