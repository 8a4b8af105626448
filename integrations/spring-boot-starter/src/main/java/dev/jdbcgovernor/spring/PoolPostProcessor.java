package dev.jdbcgovernor.spring;

import java.util.Arrays;
import javax.sql.DataSource;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.core.PriorityOrdered;

/** Has each DataSource bean governed once its properties are bound, and let go before it closes. */
final class PoolPostProcessor
    implements DestructionAwareBeanPostProcessor, SmartInitializingSingleton, PriorityOrdered {
  private final GovernorProperties properties;
  private final PoolWrapping wrapping;
  private final ListableBeanFactory beans;

  PoolPostProcessor(GovernorProperties properties, GovernedPools pools, ListableBeanFactory beans) {
    this.properties = properties;
    this.wrapping = new PoolWrapping(properties, pools, beans);
    this.beans = beans;
  }

  /**
   * In time for a pool that another post-processor needs, and so that its wrapper goes around ours.
   */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public Object postProcessAfterInitialization(Object bean, String name) {
    return bean instanceof DataSource dataSource
        ? wrapping.governBean(plain(name), dataSource)
        : bean;
  }

  @Override
  public boolean requiresDestruction(Object bean) {
    return bean instanceof DataSource;
  }

  @Override
  public void postProcessBeforeDestruction(Object bean, String name) {
    wrapping.beanDestroyed(plain(name), (DataSource) bean);
  }

  @Override
  public void afterSingletonsInstantiated() {
    properties.requireBeansAmong(
        Arrays.stream(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, DataSource.class))
            .map(PoolPostProcessor::plain)
            .distinct()
            .toList());
  }

  private static String plain(String name) {
    return ScopedProxyUtils.isScopedTarget(name)
        ? ScopedProxyUtils.getOriginalBeanName(name)
        : name;
  }
}
