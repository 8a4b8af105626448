package dev.jdbcgovernor.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import java.lang.reflect.Method;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.annotation.EnableRabbit;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.config.SimpleRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.listener.RabbitListenerEndpointRegistry;
import org.springframework.amqp.rabbit.listener.api.ChannelAwareMessageListener;
import org.springframework.aop.support.AopUtils;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.launch.support.TaskExecutorJobLauncher;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.beans.BeanUtils;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jms.annotation.EnableJms;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.mock.MockConsumerFactory;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.ReflectionUtils;

/** Rules on the tag {@code job} work with no code, and no bean becomes a proxy for it. */
class JobTagTest {
  private static final List<String> TAGS =
      List.of("job=Cleaner.sweep", "job=orders", "job=orders+refunds", "job=nightly");

  static class Seen {
    private final BlockingQueue<String> tags = new LinkedBlockingQueue<>();
    private final TagProbe probe;

    Seen(JdbcTemplate jdbc) {
      probe = new TagProbe(jdbc);
    }

    void note() {
      tags.add(probe.among(TAGS));
    }

    String next() throws InterruptedException {
      return tags.poll(60, SECONDS);
    }
  }

  @EnableScheduling
  record Cleaner(Seen seen) {
    @Scheduled(fixedDelay = 3_600_000)
    void sweep() {
      seen.note();
      throw new IllegalStateException("A fault of the application");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aScheduledMethod(boolean withActuator) throws Exception {
    App.Builder builder = appWith(Cleaner.class);
    if (!withActuator) {
      builder.without(
          "org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration",
          "org.springframework.boot.actuate.autoconfigure.observation.ObservationAutoConfiguration");
    }
    try (App app = builder.start()) {
      Seen seen = app.bean(Seen.class);
      assertThat(seen.next()).isEqualTo("job=Cleaner.sweep");

      var unused = app.bean(TaskScheduler.class).schedule(seen::note, Instant.now());
      assertThat(seen.next()).as("the next task of that thread").isEqualTo("none");
      assertThat(app.bean(MeterRegistry.class).find("tasks.scheduled.execution").timers())
          .hasSize(withActuator ? 1 : 0);
    }
  }

  @EnableJms
  static class Jms {
    static final ActiveMQConnectionFactory BROKER =
        new ActiveMQConnectionFactory("vm://test?broker.persistent=false&broker.useJmx=false");

    record Listener(Seen seen) {
      @JmsListener(destination = "orders")
      void on(String message) {
        seen.note();
      }
    }

    @Bean
    DefaultJmsListenerContainerFactory jmsListenerContainerFactory() {
      var factory = new DefaultJmsListenerContainerFactory();
      factory.setConnectionFactory(BROKER);
      factory.setReceiveTimeout(50L);
      return factory;
    }
  }

  @Test
  void aJmsListener() throws Exception {
    try (App app = appWith(Jms.class, Jms.Listener.class).start()) {
      new JmsTemplate(Jms.BROKER).convertAndSend("orders", "one");

      assertThat(app.bean(Seen.class).next()).isEqualTo("job=orders");
    }
  }

  @EnableKafka
  static class Kafka {
    record Listener(Seen seen) {
      @KafkaListener(
          topics = {"orders", "refunds"},
          groupId = "shop")
      void one(String message) {
        seen.note();
      }

      @KafkaListener(topics = "orders", groupId = "audit", batch = "true")
      void many(List<String> messages) {
        seen.note();
      }
    }

    @Bean
    ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory(
        Seen seen) {
      var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
      factory.setConsumerFactory(new MockConsumerFactory<>(Kafka::withOneRecord));
      factory.setRecordInterceptor(
          (record, consumer) -> {
            seen.note();
            return record;
          });
      return factory;
    }

    @SuppressWarnings("deprecation") // Boot 3's Kafka has no other constructor.
    private static MockConsumer<String, String> withOneRecord() {
      var consumer = new MockConsumer<String, String>(OffsetResetStrategy.EARLIEST);
      TopicPartition partition = new TopicPartition("orders", 0);
      consumer.updateBeginningOffsets(Map.of(partition, 0L));
      consumer.schedulePollTask(
          () -> {
            consumer.rebalance(List.of(partition));
            consumer.addRecord(new ConsumerRecord<>("orders", 0, 0, "key", "one"));
          });
      return consumer;
    }
  }

  @Test
  void kafkaListenersAndTheApplicationsOwnInterceptor() throws Exception {
    try (App app = appWith(Kafka.class, Kafka.Listener.class).start()) {
      Seen seen = app.bean(Seen.class);

      assertThat(List.of(seen.next(), seen.next(), seen.next()))
          .containsExactlyInAnyOrder("job=orders", "job=orders+refunds", "job=orders+refunds");
    }
  }

  @EnableRabbit
  static class Rabbit {
    record Listener(Seen seen) {
      @RabbitListener(id = "listener", queues = "orders")
      void on(Message message) {
        seen.note();
      }
    }

    @Bean
    SimpleRabbitListenerContainerFactory rabbitListenerContainerFactory() {
      var factory = new SimpleRabbitListenerContainerFactory();
      factory.setConnectionFactory(new CachingConnectionFactory("127.0.0.1"));
      factory.setAutoStartup(false);
      return factory;
    }
  }

  /** The container never starts, so the test delivers the message in its place. */
  @Test
  void aRabbitListener() throws Exception {
    try (App app = appWith(Rabbit.class, Rabbit.Listener.class).start()) {
      var container =
          app.bean(RabbitListenerEndpointRegistry.class).getListenerContainer("listener");
      ((ChannelAwareMessageListener) container.getMessageListener())
          .onMessage(new Message(new byte[0]), null);
      app.bean(Seen.class).note();

      assertThat(app.bean(Seen.class).next()).isEqualTo("job=orders");
      assertThat(app.bean(Seen.class).next()).isEqualTo("none");
    }
  }

  static class Batch {
    static final JobRepository REPOSITORY = new ResourcelessJobRepository();

    /** The job's interface has moved between the two versions. */
    @Bean
    Object job(Seen seen, PlatformTransactionManager transactions) {
      return new JobBuilder("nightly", REPOSITORY)
          .start(
              new StepBuilder("only", REPOSITORY)
                  .tasklet(
                      (contribution, chunk) -> {
                        seen.note();
                        return null;
                      },
                      transactions)
                  .build())
          .build();
    }
  }

  @Test
  @SuppressWarnings("removal") // Spring Batch 5 has no other launcher.
  void aBatchJob() throws Exception {
    try (App app = appWith(Batch.class).start()) {
      Object job = app.context().getBean("job");
      var launcher = new TaskExecutorJobLauncher();
      launcher.setJobRepository(Batch.REPOSITORY);
      launcher.setTaskExecutor(Runnable::run);
      Method run = ReflectionUtils.findMethod(launcher.getClass(), "run", (Class<?>[]) null);
      run.invoke(launcher, job, BeanUtils.instantiateClass(run.getParameterTypes()[1]));
      app.bean(Seen.class).note();

      assertThat(app.bean(Seen.class).next()).isEqualTo("job=nightly");
      assertThat(app.bean(Seen.class).next()).isEqualTo("none");
      assertThat(AopUtils.isAopProxy(job)).isFalse();
    }
  }

  private static App.Builder appWith(Class<?>... beans) {
    App.Builder app = new App.Builder().with(Seen.class).with(beans);
    Stream.of(TagProbe.rulesFor(TAGS))
        .map(rule -> rule.split("=", 2))
        .forEach(rule -> app.set(rule[0], rule[1]));
    return app;
  }
}
