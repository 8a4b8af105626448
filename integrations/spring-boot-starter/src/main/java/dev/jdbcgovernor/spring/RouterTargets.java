package dev.jdbcgovernor.spring;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.ConcurrentModificationException;
import java.util.Map;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.util.ReflectionUtils;

/**
 * Keeps a router's targets governed, also those that it is given while the application runs.
 *
 * <p>It replaces them in the router's private, resolved map. The public setter would cut the router
 * off from the application's own map, to which that adds tenants before it initializes it again.
 */
final class RouterTargets implements MethodInterceptor {
  private static final Field TARGETS = field("resolvedDataSources");
  private static final Field DEFAULT_TARGET = field("resolvedDefaultDataSource");

  /** The size tells a map that is still being filled. */
  private record Seen(Map<Object, DataSource> targets, int size) {}

  private final AbstractRoutingDataSource router;
  private final UnaryOperator<DataSource> govern;
  private final Runnable afterChange;
  private volatile @Nullable Seen seen;

  RouterTargets(
      AbstractRoutingDataSource router, UnaryOperator<DataSource> govern, Runnable afterChange) {
    this.router = router;
    this.govern = govern;
    this.afterChange = afterChange;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    if (call.getMethod().getName().equals("getConnection")) {
      governNewOnes();
    }
    return call.proceed();
  }

  @SuppressWarnings({"unchecked", "ReferenceEquality"}) // Each initialization makes a new map.
  void governNewOnes() {
    var targets = (Map<Object, DataSource>) ReflectionUtils.getField(TARGETS, router);
    Seen last = seen;
    if (targets == null
        || (last != null && last.targets() == targets && last.size() == targets.size())) {
      return;
    }
    Seen now = new Seen(targets, targets.size());
    try {
      targets.replaceAll((key, target) -> govern.apply(target));
    } catch (ConcurrentModificationException stillBeingFilled) {
      return;
    }
    DataSource byDefault = router.getResolvedDefaultDataSource();
    DataSource governed = byDefault == null ? null : govern.apply(byDefault);
    if (governed != byDefault) {
      // An initialization resolves the default last, and would otherwise bring the bare one back.
      router.setDefaultTargetDataSource(requireNonNull(governed));
      ReflectionUtils.setField(DEFAULT_TARGET, router, governed);
    }
    seen = now;
    afterChange.run();
  }

  private static Field field(String name) {
    Field field = requireNonNull(ReflectionUtils.findField(AbstractRoutingDataSource.class, name));
    ReflectionUtils.makeAccessible(field);
    return field;
  }
}
