package dev.jdbcgovernor.spring.web;

import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.context.ApplicationContext;
import org.springframework.util.ReflectionUtils;

/**
 * Reads from the running web server how many requests it can serve at once. Boot's properties would
 * miss what a customizer has set. It uses reflection, because Boot 4 has moved the servers'
 * classes.
 */
final class WebServerThreads {
  private static final System.Logger LOG = System.getLogger("dev.jdbcgovernor");
  private static final int NO_LIMIT = 0;

  private WebServerThreads() {}

  /** Call it on a request's thread. It returns 0 where there is no limit that we know. */
  static int maximumOf(ApplicationContext context) {
    Object server = get(context, "getWebServer");
    if (server == null || Boolean.TRUE.equals(get(Thread.currentThread(), "isVirtual"))) {
      return NO_LIMIT;
    }
    Object tomcat = get(server, "getTomcat", "getConnector", "getProtocolHandler", "getExecutor");
    if (get(tomcat, "getMaximumPoolSize") instanceof Integer ofConnector) {
      return ofConnector;
    }
    if (get(tomcat, "getMaxThreads") instanceof Integer ofSharedExecutor) {
      return ofSharedExecutor;
    }
    // Jetty's acceptors and selectors are in the same pool, and a reserved thread takes no queued
    // job.
    Object jetty = get(server, "getServer", "getThreadPool");
    if (get(jetty, "getMaxAvailableThreads") instanceof Integer available
        && get(jetty, "getMaxReservedThreads") instanceof Integer reserved) {
      return available - reserved;
    }
    // Boot 3.2 has no getter for this field.
    DirectFieldAccessor fields = new DirectFieldAccessor(server);
    Object undertow =
        fields.isReadableProperty("undertow") ? fields.getPropertyValue("undertow") : null;
    if (get(undertow, "getWorker", "getMXBean", "getMaxWorkerPoolSize")
        instanceof Integer workers) {
      return workers;
    }
    LOG.log(
        Level.INFO,
        "The web server does not tell its number of threads, so waiters may take all of them");
    return NO_LIMIT;
  }

  /** Follows a chain of getters. It returns null if one of them does not exist. */
  private static @Nullable Object get(@Nullable Object start, String... getters) {
    Object reached = start;
    for (String name : getters) {
      Method getter = reached == null ? null : ReflectionUtils.findMethod(reached.getClass(), name);
      if (getter == null || !getter.trySetAccessible()) {
        return null;
      }
      reached = ReflectionUtils.invokeMethod(getter, reached);
    }
    return reached;
  }
}
