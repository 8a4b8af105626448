package dev.jdbcgovernor.spring.jobs;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.listener.AbstractMessageListenerContainer;

/** Tags the work of each {@code @JmsListener} with its destination. */
final class JmsListenerTags {
  private JmsListenerTags() {}

  static SmartLifecycle of(ListableBeanFactory beans) {
    return new ListenerTags<>(
        beans,
        JmsListenerEndpointRegistry.class,
        JmsListenerEndpointRegistry::getListenerContainers,
        JmsListenerTags::addTo);
  }

  private static void addTo(Object any) {
    if (any instanceof AbstractMessageListenerContainer container) {
      Object adapter = container.getMessageListener();
      String destination = container.getDestinationName();
      if (adapter != null && destination != null) {
        container.setupMessageListener(ListenerTags.tagged(adapter, destination));
      }
    }
  }
}
