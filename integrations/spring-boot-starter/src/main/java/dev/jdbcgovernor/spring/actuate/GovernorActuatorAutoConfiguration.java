package dev.jdbcgovernor.spring.actuate;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.micrometer.GovernorMetrics;
import dev.jdbcgovernor.spring.GovernedPools;
import dev.jdbcgovernor.spring.GovernorAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Adds the meters where there is Micrometer, and the endpoint where it is exposed. */
@AutoConfiguration(after = GovernorAutoConfiguration.class)
@ConditionalOnBean(GovernedPools.class)
public final class GovernorActuatorAutoConfiguration {
  GovernorActuatorAutoConfiguration() {}

  @Bean
  NumberedGovernors numberedGovernors(GovernedPools pools) {
    return new NumberedGovernors(pools::governors);
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass({MeterRegistry.class, GovernorMetrics.class})
  static class MetricsConfiguration {
    @Bean
    @ConditionalOnMissingBean
    GovernorMetrics governorMetrics(NumberedGovernors governors) {
      return new GovernorMetrics(() -> tagged(governors));
    }

    /** Also a single one, since Prometheus wants the same tags on all meters of a name. */
    private static Map<Tags, Governor> tagged(NumberedGovernors governors) {
      Map<Tags, Governor> tagged = new HashMap<>();
      governors
          .all()
          .forEach((n, governor) -> tagged.put(Tags.of("governor", n.toString()), governor));
      return tagged;
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
  static class EndpointConfiguration {
    @Bean
    @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
    GovernorEndpoint governorEndpoint(NumberedGovernors governors, Environment environment) {
      // Boot also grants writes for "enabled: true" and for a default access of all endpoints.
      // The value is read as text, because Boot has a type for it only from 3.4.
      String access = environment.getProperty(GovernorEndpoint.ACCESS, "");
      return new GovernorEndpoint(
          governors,
          environment.getProperty("spring.application.name", ""),
          access.strip().equalsIgnoreCase("unrestricted"));
    }
  }
}
