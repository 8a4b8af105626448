package dev.jdbcgovernor.spring.jobs;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.kafka.config.KafkaListenerEndpointRegistry;
import org.springframework.kafka.listener.AbstractMessageListenerContainer;
import org.springframework.kafka.listener.BatchInterceptor;
import org.springframework.kafka.listener.CompositeBatchInterceptor;
import org.springframework.kafka.listener.CompositeRecordInterceptor;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.RecordInterceptor;
import org.springframework.kafka.support.TopicPartitionOffset;

/**
 * Tags the work of each {@code @KafkaListener} with its topics. It is an interceptor, because
 * Kafka's container looks at the class of its listener, and would treat a wrapper differently.
 */
final class KafkaListenerTags<K, V> implements RecordInterceptor<K, V>, BatchInterceptor<K, V> {
  private final ThreadJob running = new ThreadJob();
  private final String job;

  private KafkaListenerTags(String job) {
    this.job = job;
  }

  static SmartLifecycle of(ListableBeanFactory beans) {
    return new ListenerTags<>(
        beans,
        KafkaListenerEndpointRegistry.class,
        KafkaListenerEndpointRegistry::getListenerContainers,
        any -> {
          if (any instanceof AbstractMessageListenerContainer<?, ?> container) {
            addTo(container);
          }
        });
  }

  /** The application's own interceptors stay. Before Spring Kafka 4 they have no public getter. */
  @SuppressWarnings("unchecked")
  private static <K, V> void addTo(AbstractMessageListenerContainer<K, V> container) {
    var tags = new KafkaListenerTags<K, V>(topicsOf(container.getContainerProperties()));
    DirectFieldAccessor fields = new DirectFieldAccessor(container);
    var ofRecords = (RecordInterceptor<K, V>) fields.getPropertyValue("recordInterceptor");
    var ofBatches = (BatchInterceptor<K, V>) fields.getPropertyValue("batchInterceptor");
    container.setRecordInterceptor(
        ofRecords == null ? tags : new CompositeRecordInterceptor<>(tags, ofRecords));
    container.setBatchInterceptor(
        ofBatches == null ? tags : new CompositeBatchInterceptor<>(tags, ofBatches));
  }

  private static String topicsOf(ContainerProperties properties) {
    String[] topics = properties.getTopics();
    TopicPartitionOffset[] partitions = properties.getTopicPartitions();
    Pattern pattern = properties.getTopicPattern();
    if (topics == null && partitions != null) {
      topics =
          Arrays.stream(partitions)
              .map(TopicPartitionOffset::getTopic)
              .distinct()
              .toArray(String[]::new);
    }
    return topics != null ? ListenerTags.jobOf(topics) : String.valueOf(pattern);
  }

  /** The container calls it before each poll. */
  @Override
  public void setupThreadState(Consumer<?, ?> consumer) {
    running.begin(job);
  }

  @Override
  public void clearThreadState(Consumer<?, ?> consumer) {
    running.end();
  }

  @Override
  public ConsumerRecord<K, V> intercept(ConsumerRecord<K, V> record, Consumer<K, V> consumer) {
    return record;
  }

  @Override
  public ConsumerRecords<K, V> intercept(ConsumerRecords<K, V> records, Consumer<K, V> consumer) {
    return records;
  }
}
