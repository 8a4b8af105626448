package dev.jdbcgovernor.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.AdviceSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.spring.GovernedPools;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;

/**
 * The route for deliveries keeps its connection for a second, and none of the shop's rules has it.
 */
class AdvisedRuleTest {
  private static final String QUEUE = "slow_products_id_delivery";
  private static final String SUBJECT = "route /products/{id}/delivery";
  private static final int CLIENTS = 12;

  private final HttpClient http = HttpClient.newHttpClient();

  @Test
  @Timeout(300)
  void theAdvisedRuleLimitsTheHeavyRouteAndNoQuickRequestIsRefused(@TempDir Path folder)
      throws Exception {
    String settings = new ClassPathResource("application.yml").getContentAsString(UTF_8);
    Path file = Files.writeString(folder.resolve("application.yml"), settings);
    List<AdviceSnapshot> rules = List.of();
    try (ConfigurableApplicationContext shop = start(file)) {
      // On a busy machine, the requests of one flood may not overlap enough.
      for (int floods = 0; floods < 10 && rules.isEmpty(); floods++) {
        flood(shop);
        rules = adviceOf(shop, "rule");
      }
      assertThat(rules).extracting(AdviceSnapshot::subject).containsExactly(SUBJECT);
    }

    Files.writeString(file, rules.get(0).action() + settings);
    try (ConfigurableApplicationContext shop = start(file)) {
      assertThat(queue(shop).mode()).isEqualTo("observe");
      governor(shop).execute("GOVERNOR SET " + QUEUE + ".mode = enforce");

      for (int floods = 0; floods < 10 && queue(shop).waits() == 0; floods++) {
        assertThat(flood(shop)).as("the quick requests").isNotEmpty().containsOnly(200, 201);
      }

      QueueSnapshot queue = queue(shop);
      assertThat(queue.waits()).isPositive();
      assertThat(queue.peakConcurrency()).isEqualTo(queue.limit()).isBetween(2, 5);
      assertThat(governor(shop).getQueryLog())
          .noneMatch(
              entry -> entry.queue().equals(QUEUE) && !SUBJECT.endsWith(" " + entry.caller()));
      assertThat(adviceOf(shop, "rule")).isEmpty();
    }
  }

  /** Sends quick requests for as long as the heavy ones last, and returns their statuses. */
  private List<Integer> flood(ConfigurableApplicationContext shop) {
    String url = "http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port");
    HttpRequest product = HttpRequest.newBuilder(URI.create(url + "/products/7")).build();
    HttpRequest delivery = HttpRequest.newBuilder(URI.create(url + "/products/7/delivery")).build();
    HttpRequest order =
        HttpRequest.newBuilder(URI.create(url + "/orders"))
            .header("Content-Type", "application/json")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "{\"customerId\": 1, \"productId\": 7, \"quantity\": 2}"))
            .build();
    List<Integer> statuses = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      statuses.add(send(product).join());
    }
    CompletableFuture<Void> heavy =
        CompletableFuture.allOf(
            Stream.generate(() -> send(delivery))
                .limit(CLIENTS)
                .toArray(CompletableFuture<?>[]::new));
    do {
      statuses.add(send(product).join());
      statuses.add(send(order).join());
    } while (!heavy.isDone());
    heavy.join();
    return statuses;
  }

  private CompletableFuture<Integer> send(HttpRequest request) {
    return http.sendAsync(request, HttpResponse.BodyHandlers.discarding())
        .thenApply(HttpResponse::statusCode);
  }

  private static ConfigurableApplicationContext start(Path settings) {
    return SpringApplication.run(
        ShopApplication.class,
        "--spring.config.location=" + settings.toUri(),
        "--spring.flyway.placeholders.orders=100",
        "--server.port=0",
        "--logging.level.root=warn",
        "--spring.main.banner-mode=off");
  }

  private static List<AdviceSnapshot> adviceOf(ConfigurableApplicationContext shop, String kind) {
    return governor(shop).advise().stream().filter(each -> each.kind().equals(kind)).toList();
  }

  private static QueueSnapshot queue(ConfigurableApplicationContext shop) {
    return governor(shop).getQueues().stream()
        .filter(each -> each.name().equals(QUEUE))
        .findAny()
        .orElseThrow();
  }

  private static Governor governor(ConfigurableApplicationContext shop) {
    return shop.getBean(GovernedPools.class).governors().get(0);
  }
}
