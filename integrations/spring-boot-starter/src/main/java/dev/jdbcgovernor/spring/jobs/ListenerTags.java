package dev.jdbcgovernor.spring.jobs;

import static dev.jdbcgovernor.spring.jobs.GovernorJobsAutoConfiguration.JOB;

import dev.jdbcgovernor.Governor;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.function.Consumer;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Adds the tag to the message listeners of one library. Their containers are no beans, and can be
 * reached only through a registry, after all beans exist and before the containers start.
 *
 * @param <R> the library's registry of containers
 */
final class ListenerTags<R> implements SmartLifecycle {
  private static final System.Logger LOG = System.getLogger("dev.jdbcgovernor");

  private final ListableBeanFactory beans;
  private final Class<R> registryType;
  private final Function<R, Collection<?>> containers;
  private final Consumer<Object> addTag;
  private volatile boolean added;

  ListenerTags(
      ListableBeanFactory beans,
      Class<R> registryType,
      Function<R, Collection<?>> containers,
      Consumer<Object> addTag) {
    this.beans = beans;
    this.registryType = registryType;
    this.containers = containers;
    this.addTag = addTag;
  }

  /** The name of a listener's job. A comma would end the name in a rule. */
  static String jobOf(String... destinations) {
    return String.join("+", destinations);
  }

  /** Wraps the library's own adapter, which calls the application's bean. */
  @SuppressWarnings("try") // The scope is only held.
  static Object tagged(Object adapter, String job) {
    ProxyFactory factory = new ProxyFactory(adapter);
    factory.addAdvice(
        (MethodInterceptor)
            call -> {
              try (Governor.Scope unused = Governor.tag(JOB, job)) {
                return call.proceed();
              }
            });
    return factory.getProxy();
  }

  @Override
  public int getPhase() {
    return Integer.MIN_VALUE;
  }

  @Override
  public void start() {
    try {
      for (R registry : beans.getBeansOfType(registryType).values()) {
        containers.apply(registry).forEach(addTag);
      }
    } catch (RuntimeException | LinkageError unknownVersion) {
      LOG.log(
          Level.WARNING,
          "The listeners of %s do not get the tag job: %s"
              .formatted(registryType.getSimpleName(), unknownVersion));
    }
    added = true;
  }

  /** The tags stay, so a restart does not add them again. */
  @Override
  public void stop() {}

  @Override
  public boolean isRunning() {
    return added;
  }
}
