package dev.jdbcgovernor.spring.jobs;

import dev.jdbcgovernor.spring.GovernedPools;
import dev.jdbcgovernor.spring.GovernorAutoConfiguration;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

/** Names the job that a thread works for. */
// The actuator gives the scheduler its observation registry, and must do so first.
@AutoConfiguration(
    after = GovernorAutoConfiguration.class,
    afterName = {
      "org.springframework.boot.micrometer.observation.autoconfigure.ScheduledTasksObservationAutoConfiguration",
      "org.springframework.boot.actuate.autoconfigure.scheduling.ScheduledTasksObservabilityAutoConfiguration"
    })
@ConditionalOnBean(GovernedPools.class)
public final class GovernorJobsAutoConfiguration {
  static final String JOB = "job";

  GovernorJobsAutoConfiguration() {}

  @Bean
  SchedulingConfigurer governorScheduledTags() {
    return new ScheduledTags();
  }

  @Bean
  @ConditionalOnClass(name = BatchJobTags.JOB_CLASS)
  static BeanPostProcessor governorBatchJobTags() {
    return new BatchJobTags();
  }

  @Bean
  @ConditionalOnClass(name = "org.springframework.kafka.config.KafkaListenerEndpointRegistry")
  SmartLifecycle governorKafkaListenerTags(ListableBeanFactory beans) {
    return KafkaListenerTags.of(beans);
  }

  @Bean
  @ConditionalOnClass(
      name = "org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry")
  SmartLifecycle governorRabbitListenerTags(ListableBeanFactory beans) {
    return RabbitListenerTags.of(beans);
  }

  @Bean
  @ConditionalOnClass(
      name = {"org.springframework.jms.config.JmsListenerEndpointRegistry", "jakarta.jms.Message"})
  SmartLifecycle governorJmsListenerTags(ListableBeanFactory beans) {
    return JmsListenerTags.of(beans);
  }
}
