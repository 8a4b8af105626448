package dev.jdbcgovernor.spring.jobs;

import org.springframework.amqp.core.MessageListener;
import org.springframework.amqp.rabbit.listener.AbstractMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;

/** Tags the work of each {@code @RabbitListener} with its queues. */
final class RabbitListenerTags {
  private RabbitListenerTags() {}

  static SmartLifecycle of(ListableBeanFactory beans) {
    return new ListenerTags<>(
        beans,
        RabbitListenerEndpointRegistry.class,
        RabbitListenerEndpointRegistry::getListenerContainers,
        RabbitListenerTags::addTo);
  }

  private static void addTo(Object any) {
    if (any instanceof AbstractMessageListenerContainer container) {
      Object adapter = container.getMessageListener();
      String job = ListenerTags.jobOf(container.getQueueNames());
      if (adapter != null && !job.isEmpty()) {
        container.setupMessageListener((MessageListener) ListenerTags.tagged(adapter, job));
      }
    }
  }
}
