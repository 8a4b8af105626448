package dev.jdbcgovernor.internal.plan;

import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Names the code for which a thread uses the database: its route or job, and otherwise the first
 * methods of the application's own code on its stack.
 */
public final class Callers {
  /** Stands for the caller of frequent, quick work that was not searched for. */
  public static final String NOT_SAMPLED = "(not sampled)";

  /** One method would not do, because many applications borrow through a helper of their own. */
  private static final int METHODS = 3;

  private static final int MAX_DEPTH = 300;

  private static final List<String> LIBRARIES =
      List.of(
          """
          java. javax. jakarta. jdk. sun. com.sun. kotlin. kotlinx. scala. groovy. clojure. reactor.
          dev.jdbcgovernor.internal. dev.jdbcgovernor.GovernedDataSource dev.jdbcgovernor.spring.
          org.springframework. org.hibernate. org.eclipse. org.apache. org.aspectj. org.codehaus.
          org.jboss. org.jooq. org.jdbi. org.mybatis. org.jetbrains. org.junit. com.baomidou.
          com.querydsl. com.google.common. com.p6spy. net.ttddyy. io.ebean io.micrometer.
          io.micronaut. io.opentelemetry. io.quarkus. io.undertow. slick. scalikejdbc.
          com.zaxxer. com.alibaba.druid. com.mchange. oracle.ucp. org.vibur. org.postgresql.ds.
          org.mariadb.jdbc. com.mysql.cj. org.h2.jdbcx. io.agroal. org.flywaydb. liquibase."""
              .split("\\s+"));

  /** Spring's sample applications are in Spring's own package. */
  private static final String SPRING_SAMPLES = "org.springframework.samples.";

  private static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

  private static final ClassValue<String> CLASS_NAMES =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          return applicationClass(type.getName());
        }
      };

  private Callers() {}

  /** The calling thread's route or job, or null. */
  public static @Nullable String tagged() {
    return ThreadTags.first("route", "job");
  }

  /** The caller that is known, or else the one on the thread's stack. */
  public static String orOnStackOf(@Nullable String known, Thread thread) {
    return known != null ? known : onStackOf(thread);
  }

  /** Searches a thread's stack. That takes microseconds, and longer for another thread. */
  public static String onStackOf(Thread thread) {
    String methods =
        thread == Thread.currentThread()
            ? WALKER.walk(
                frames ->
                    join(
                        frames.iterator(),
                        frame -> CLASS_NAMES.get(frame.getDeclaringClass()),
                        StackFrame::getMethodName))
            : join(
                List.of(thread.getStackTrace()).iterator(),
                frame -> applicationClass(frame.getClassName()),
                StackTraceElement::getMethodName);
    return methods.isEmpty() ? "thread " + thread.getName().replaceAll("\\d+", "#") : methods;
  }

  private static <F> String join(
      Iterator<F> frames, Function<F, String> classOf, Function<F, String> methodOf) {
    List<String> methods = new ArrayList<>(METHODS);
    for (int depth = 0;
        depth < MAX_DEPTH && methods.size() < METHODS && frames.hasNext();
        depth++) {
      F frame = frames.next();
      String type = classOf.apply(frame);
      // A proxy and its target have the same name.
      if (!type.isEmpty()) {
        String method = type + "." + methodOf.apply(frame);
        if (!methods.contains(method)) {
          methods.add(method);
        }
      }
    }
    return String.join(" < ", methods);
  }

  /**
   * The name without its package and without a proxy's suffix. It is empty for a library's class.
   */
  private static String applicationClass(String name) {
    if (name.contains("$$Lambda")
        || (LIBRARIES.stream().anyMatch(name::startsWith) && !name.startsWith(SPRING_SAMPLES))) {
      return "";
    }
    return name.substring(name.lastIndexOf('.') + 1).replaceFirst("\\$\\$.*", "");
  }
}
