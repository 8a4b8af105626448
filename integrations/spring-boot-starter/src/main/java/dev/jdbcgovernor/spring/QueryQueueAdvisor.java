package dev.jdbcgovernor.spring;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.spring.GovernedPools.Warehouse;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Pointcut;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.MethodClassKey;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.support.SQLExceptionSubclassTranslator;
import org.springframework.util.ReflectionUtils;

/** Carries out {@link QueryQueue}. */
final class QueryQueueAdvisor extends StaticMethodMatcherPointcut
    implements PointcutAdvisor, Ordered, SmartInitializingSingleton {
  private static final System.Logger LOG = System.getLogger("dev.jdbcgovernor");

  /** An annotation, and the method that it is found for. */
  private record Use(QueryQueue annotation, String place) {}

  private final GovernedPools pools;
  private final MethodInterceptor advice = this::invoke;
  private final Map<MethodClassKey, Use> uses = new ConcurrentHashMap<>();
  private final Set<Use> warnedOf = ConcurrentHashMap.newKeySet();

  QueryQueueAdvisor(GovernedPools pools) {
    this.pools = pools;
  }

  @Override
  public Pointcut getPointcut() {
    return this;
  }

  @Override
  public Advice getAdvice() {
    return advice;
  }

  /** Around the transaction, and inside security checks and retries. */
  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE - 1;
  }

  @Override
  public boolean matches(Method method, Class<?> type) {
    return useOf(method, type) != null;
  }

  /**
   * A name that is missing among others is mistyped. With no queues, it is a profile without rules.
   */
  @Override
  public void afterSingletonsInstantiated() {
    // Of all warehouses, since the pool that uses one may be lazy or turned off.
    Set<String> queues = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Governor governor : pools.governors()) {
      governor.rules().warehouses().values().forEach(each -> queues.addAll(each.queues().keySet()));
    }
    for (Use use : uses.values()) {
      if (warehouseOf(use) == null
          && queues.size() > 1
          && !queues.contains(use.annotation().value())) {
        throw new InvalidConfiguration(
            use.place() + ": no pool has that queue; there are " + queues);
      }
    }
  }

  @SuppressWarnings("try") // The scope is only held.
  private @Nullable Object invoke(MethodInvocation call) throws Throwable {
    Object bean = call.getThis();
    Method method = call.getMethod();
    Use use =
        useOf(method, bean == null ? method.getDeclaringClass() : AopUtils.getTargetClass(bean));
    try (Governor.Scope unused = use == null ? null : enter(use)) {
      return call.proceed();
    }
  }

  /** An operator who drops a queue must not thereby break the methods that name it. */
  private Governor.@Nullable Scope enter(Use use) {
    Warehouse warehouse = warehouseOf(use);
    if (warehouse == null) {
      if (!pools.governors().isEmpty() && warnedOf.add(use)) {
        LOG.log(Level.WARNING, use.place() + ": no pool has that queue, so it runs without a slot");
      }
      return null;
    }
    try {
      return warehouse.governor().enterQueue(warehouse.name(), use.annotation().value());
    } catch (SQLException refusal) {
      DataAccessException known =
          new SQLExceptionSubclassTranslator().translate(use.place(), null, refusal);
      throw known != null ? known : new UncategorizedSQLException(use.place(), null, refusal);
    }
  }

  private @Nullable Warehouse warehouseOf(Use use) {
    String named = use.annotation().warehouse();
    List<Warehouse> candidates =
        pools.warehouses().stream()
            .filter(each -> named.isEmpty() || named.equalsIgnoreCase(each.name()))
            .filter(each -> each.queues().contains(use.annotation().value()))
            .toList();
    if (candidates.size() > 1) {
      throw new InvalidConfiguration(
          "%s: the warehouses %s each have that queue; name one in \"warehouse\""
              .formatted(use.place(), candidates.stream().map(Warehouse::name).toList()));
    }
    return candidates.isEmpty() ? null : candidates.get(0);
  }

  private @Nullable Use useOf(Method method, Class<?> type) {
    return uses.computeIfAbsent(new MethodClassKey(method, type), key -> find(method, type));
  }

  private static @Nullable Use find(Method method, Class<?> type) {
    Method own = AopUtils.getMostSpecificMethod(method, type);
    QueryQueue found = AnnotatedElementUtils.findMergedAnnotation(own, QueryQueue.class);
    if (found == null && !ReflectionUtils.isObjectMethod(method)) {
      found = AnnotatedElementUtils.findMergedAnnotation(own.getDeclaringClass(), QueryQueue.class);
    }
    return found == null
        ? null
        : new Use(
            found,
            "@QueryQueue(\"%s\") on %s.%s"
                .formatted(found.value(), own.getDeclaringClass().getSimpleName(), own.getName()));
  }
}
