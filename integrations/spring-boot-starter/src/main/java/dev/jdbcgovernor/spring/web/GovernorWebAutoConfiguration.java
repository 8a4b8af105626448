package dev.jdbcgovernor.spring.web;

import dev.jdbcgovernor.spring.GovernedPools;
import dev.jdbcgovernor.spring.GovernorAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** Connects the governor to the requests of a servlet application. */
@AutoConfiguration(after = GovernorAutoConfiguration.class)
@ConditionalOnBean(GovernedPools.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class GovernorWebAutoConfiguration {
  GovernorWebAutoConfiguration() {}

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(MappedInterceptor.class)
  static class MvcConfiguration {
    /**
     * Every handler mapping finds such a bean, and puts it before the configurers' interceptors.
     */
    @Bean
    MappedInterceptor governorRouteTags() {
      return new MappedInterceptor(null, new RouteTags());
    }
  }
}
