package dev.jdbcgovernor.spring.web;

import dev.jdbcgovernor.spring.GovernedPools;
import dev.jdbcgovernor.spring.GovernorAutoConfiguration;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** Connects the governor to the requests of a servlet application. */
@AutoConfiguration(after = GovernorAutoConfiguration.class)
@ConditionalOnBean(GovernedPools.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class GovernorWebAutoConfiguration {
  GovernorWebAutoConfiguration() {}

  @Bean
  FilterRegistrationBean<Filter> governorRequestThreadsFilter(ApplicationContext context) {
    return registered(new RequestThreadsFilter(context), Ordered.HIGHEST_PRECEDENCE);
  }

  /** Inside Boot's observation filter, which would count an exception as status 500. */
  @Bean
  FilterRegistrationBean<Filter> governorRefusalFilter() {
    return registered(new RefusalFilter(System::nanoTime), Ordered.HIGHEST_PRECEDENCE + 2);
  }

  private static FilterRegistrationBean<Filter> registered(Filter filter, int order) {
    FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(filter);
    registration.setOrder(order);
    registration.setDispatcherTypes(DispatcherType.REQUEST, DispatcherType.ASYNC);
    return registration;
  }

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
