package dev.jdbcgovernor.spring;

import dev.jdbcgovernor.GovernedDataSource;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Governs the pools at or below a DataSource bean, each of them once. */
final class PoolWrapping {
  private static final System.Logger LOG = System.getLogger("dev.jdbcgovernor");
  private static final String READ_ONLY_TARGET = "readOnlyDataSource";

  private final GovernorProperties properties;
  private final GovernedPools pools;
  private final BeanFactory beans;

  /** The names of the beans, by their objects and proxies. A bean answers for itself. */
  private final Map<DataSource, String> beanNames =
      Collections.synchronizedMap(new WeakHashMap<>());

  PoolWrapping(GovernorProperties properties, GovernedPools pools, BeanFactory beans) {
    this.properties = properties;
    this.pools = pools;
    this.beans = beans;
  }

  /** Returns what the application gets in the bean's place. */
  DataSource governBean(String name, DataSource bean) {
    DataSource governed = govern(name, bean);
    beanNames.putIfAbsent(bean, name);
    beanNames.putIfAbsent(governed, name);
    return governed;
  }

  /** Only under its own name: Spring Cloud destroys a bean under another to bind it anew. */
  void beanDestroyed(String name, DataSource bean) {
    if (name.equals(beanNames.get(bean))) {
      beanNames.values().removeIf(name::equals);
      pools.release(bean);
    }
  }

  private DataSource govern(String name, DataSource dataSource) {
    // Its target is a bean of its own, and may change.
    if (dataSource instanceof ScopedObject) {
      return dataSource;
    }
    GovernedPool known = pools.find(dataSource);
    String owner = beanNames.get(dataSource);
    if (owner != null && !owner.equals(name) && properties.hasOwnSettings(name)) {
      throw new InvalidConfiguration(
          "governor.datasources.%s: this bean passes its work to the bean \"%s\"; give the settings to that one"
              .formatted(name, owner));
    }
    if (known != null || owner != null) {
      return known != null ? known.proxy() : dataSource;
    }
    if (dataSource instanceof GovernedDataSource wrapper) {
      pools.addWrappedByHand(wrapper);
      return wrapper;
    }
    if (!properties.isEnabled(name) || Proxies.hasInterceptor(dataSource, RouterTargets.class)) {
      return dataSource;
    }
    UnaryOperator<DataSource> below = target -> govern(name, target);
    if (dataSource instanceof AbstractRoutingDataSource router) {
      RouterTargets targets = new RouterTargets(router, below, pools::releaseClosed);
      targets.governNewOnes();
      return Proxies.canSubclass(router) ? (DataSource) Proxies.of(router, targets) : router;
    }
    if (dataSource instanceof DelegatingDataSource delegating) {
      governTargets(delegating, below);
      return delegating;
    }
    if (wrapperBelow(dataSource) != null) {
      return dataSource;
    }
    if (PoolKinds.isKnown(dataSource) || properties.isEnabledByName(name)) {
      return wrap(name, dataSource);
    }
    LOG.log(
        Level.WARNING,
        "DataSource \"%s\" is not wrapped: %s is no pool that the governor knows. If it always reaches one database, set governor.datasources.%1$s.enabled=true"
            .formatted(name, dataSource.getClass().getName()));
    return dataSource;
  }

  private static void governTargets(DelegatingDataSource source, UnaryOperator<DataSource> govern) {
    DataSource target = source.getTargetDataSource();
    if (target != null) {
      source.setTargetDataSource(govern.apply(target));
    }
    // The field has no getter, and Boot 3.2.0 does not have it yet.
    DirectFieldAccessor fields = new DirectFieldAccessor(source);
    if (source instanceof LazyConnectionDataSourceProxy lazy
        && fields.isReadableProperty(READ_ONLY_TARGET)
        && fields.getPropertyValue(READ_ONLY_TARGET) instanceof DataSource readOnly) {
      lazy.setReadOnlyDataSource(govern.apply(readOnly));
    }
  }

  private DataSource wrap(String name, DataSource pool) {
    String endpoint = properties.endpointOf(name);
    GovernedDataSource.Builder builder = properties.builder(name, pool);
    if (endpoint != null) {
      builder.serverless(beans.getBean(endpoint, DataSource.class));
    }
    GovernedDataSource wrapper = builder.build();
    try {
      // Wrong settings or rules stop the application now, not at its first request.
      var unused = wrapper.governor();
    } catch (SQLException e) {
      throw new InvalidConfiguration("DataSource \"" + name + "\": " + e.getMessage());
    }
    return pools.add(pool, wrapper);
  }

  static @Nullable GovernedDataSource wrapperBelow(DataSource dataSource) {
    try {
      return dataSource.isWrapperFor(GovernedDataSource.class)
          ? dataSource.unwrap(GovernedDataSource.class)
          : null;
    } catch (SQLException | RuntimeException cannotTell) {
      return null;
    }
  }
}
