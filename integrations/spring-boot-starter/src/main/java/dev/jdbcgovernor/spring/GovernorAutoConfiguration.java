package dev.jdbcgovernor.spring;

import static org.springframework.beans.factory.config.BeanDefinition.ROLE_INFRASTRUCTURE;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Puts the application's pools under the governor. */
// Boot asks the providers of pool metadata in the order of their definitions.
@AutoConfiguration(
    beforeName = {
      "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration",
      "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration"
    })
@ConditionalOnClass({DelegatingDataSource.class, DataSourcePoolMetadataProvider.class})
@Role(ROLE_INFRASTRUCTURE)
public final class GovernorAutoConfiguration {
  GovernorAutoConfiguration() {}

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  static GovernedPools governedPools() {
    return new GovernedPools();
  }

  @Bean
  static PoolPostProcessor governorPoolPostProcessor(
      ConfigurableEnvironment environment, GovernedPools pools, ListableBeanFactory beans) {
    return new PoolPostProcessor(new GovernorProperties(environment), pools, beans);
  }

  @Bean
  PoolLifecycle governorPoolLifecycle(GovernedPools pools, ApplicationContext context) {
    return new PoolLifecycle(pools, context);
  }

  @Bean
  @Order(Ordered.HIGHEST_PRECEDENCE)
  PoolMetadata governorPoolMetadata(
      GovernedPools pools, ObjectProvider<DataSourcePoolMetadataProvider> providers) {
    return new PoolMetadata(pools, providers::orderedStream);
  }

  @Bean
  @Role(ROLE_INFRASTRUCTURE)
  static QueryQueueAdvisor queryQueueAdvisor(GovernedPools pools) {
    return new QueryQueueAdvisor(pools);
  }

  @Bean
  RefusalTranslator governorRefusalTranslator() {
    return new RefusalTranslator();
  }

  @Bean
  @ConditionalOnClass(
      name = {"org.springframework.orm.jpa.vendor.HibernateJpaDialect", "org.hibernate.Session"})
  static BeanPostProcessor governorJpaCommitRefusals() {
    return new JpaCommitRefusals();
  }

  @Bean
  @Lazy(false)
  @ConditionalOnClass(name = "io.opentelemetry.api.OpenTelemetry")
  static DisposableBean governorTracing(BeanFactory beans) {
    return new TracingRegistration(beans);
  }
}
