package dev.jdbcgovernor.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.Replies;
import dev.jdbcgovernor.internal.fleet.SharedRules;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.logging.Logger;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rules a JVM with {@code governor.rules=fleet} starts with. */
class FleetRulesWaitTest {
  private static final String KEY = "jdbc-governor:v1:rules";
  private static final String PUSHED = "queues: {pushed: {max_concurrency: 1}}";
  private static final String IN_FILE = "queues: {in_file: {max_concurrency: 1}}";
  private static final Duration USUAL_TIMEOUT = FleetRulesWait.timeout;
  private static final Logger LOGGER = Logger.getLogger("dev.jdbcgovernor");

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private RedisServer redis;
  private Path file;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    redis = own(RedisServer.start());
    file = Files.writeString(folder.resolve("fallback.yaml"), IN_FILE);
    LOGGER.setFilter(line -> log.add(line.getLevel() + " " + line.getMessage()));
  }

  @AfterEach
  void stop() throws Exception {
    FleetRulesWait.timeout = USUAL_TIMEOUT;
    LOGGER.setFilter(null);
    threads.shutdownNow();
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  @Test
  void theFirstConnectionWaitsForARedisThatIsSlowToAnswer() throws Exception {
    push();
    redis.freeze();
    GovernedDataSource pool = own(builder().fallbackRules(file).build());

    Future<Set<String>> started = threads.submit(() -> queuesOf(pool));
    Poll.holds(() -> assertThat(log).anyMatch(line -> line.contains("Cannot use fleet")));
    assertThat(started).isNotDone();
    redis.thaw();

    assertThat(started.get()).contains("pushed").doesNotContain("in_file");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void withoutRedisAllCallersFailAfterOneWaitAndTheNextTriesAgain(boolean wrapped)
      throws Exception {
    FleetRulesWait.timeout = Duration.ofSeconds(1);
    redis.stop();
    GovernedDataSource pool = own(builder().build());
    String url = "jdbc:governor:h2:mem:;governor.rules=fleet;governor.fleet=" + redis.uri();
    Callable<Connection> connect =
        () -> wrapped ? pool.getConnection() : DriverManager.getConnection(url);

    // One after the other, they would take 30 s.
    for (Future<?> caller : threads.invokeAll(Collections.nCopies(30, connect), 20, SECONDS)) {
      assertThatThrownBy(caller::get)
          .cause()
          .hasMessageContainingAll("Redis cannot be used", "governor.fallback_rules")
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("08001"));
    }

    FleetRulesWait.timeout = USUAL_TIMEOUT;
    redis.restart();
    push();
    try (Connection connection = connect.call()) {
      assertThat(queuesOf(Governor.of(connection).rules())).contains("pushed");
    }
  }

  @Test
  void withoutRedisTheFallbackFileAppliesUntilTheFleetsRulesCome() throws Exception {
    FleetRulesWait.timeout = Duration.ofMillis(200);
    redis.stop();
    GovernedDataSource pool = own(builder().fallbackRules(file).build());

    assertThat(queuesOf(pool)).contains("in_file");
    assertThat(log).anyMatch(line -> line.matches("WARNING .*Redis cannot be.*fallback.yaml"));

    redis.restart();
    push();
    Poll.holds(() -> assertThat(queuesOf(pool)).contains("pushed").doesNotContain("in_file"));
  }

  @Test
  void aFleetWithNoRulesUsesTheFileAndStoresOnlyAChangeOfIt() throws Exception {
    GovernedDataSource pool = own(builder().fallbackRules(file).build());

    assertThat(queuesOf(pool)).contains("in_file");
    assertThat(redis.call("EXISTS", KEY)).isEqualTo("0");
    assertThatThrownBy(own(builder().fallbackRules(file).warehouse("typo").build())::getConnection)
        .hasMessageContaining("unknown warehouse");

    pool.governor().execute("CALL hg_create_query_queue('added')");
    assertThat(redis.call("HGET", KEY, "text")).contains("in_file", "added");
    assertThat(file).hasContent(IN_FILE);
  }

  @Test
  void anEmptyStartWarnsAndDoesNotExcuseTheNextStart() throws Exception {
    try (GovernedDataSource pool = builder().build()) {
      assertThat(queuesOf(pool)).containsOnly(Rules.DEFAULT_QUEUE);
      assertThat(log).anyMatch(line -> line.matches("WARNING .*nothing is limited"));
    }
    FleetRulesWait.timeout = Duration.ofMillis(200);
    redis.stop();

    assertThatThrownBy(own(builder().build())::getConnection).hasMessageContaining("have not come");
  }

  @Test
  void aWrongFallbackFileFailsTheStartWhileRedisIsHealthy() throws Exception {
    push();
    Files.writeString(file, "queus: {}");

    assertThatThrownBy(own(builder().fallbackRules(file).build())::getConnection)
        .hasMessageContaining("fallback.yaml:1");
    assertThatThrownBy(own(builder().fallbackRules("classpath:none.yaml").build())::getConnection)
        .hasMessageContaining("no such resource");
  }

  @Test
  void rulesThatOnlyAMemberHasAreAskedFor() throws Exception {
    Fleet slow = otherMember();
    QuestionHandler handler = new QuestionHandler();
    handler.listenTo(slow);
    handler.serve(
        RulesInForce.QUESTION,
        none -> {
          try {
            Replies.await(slow.rules().restore(new SharedRules.Stored(7, PUSHED)));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return List.of(new RulesInForce(7, ""));
        });

    assertThat(queuesOf(own(builder().build()))).contains("pushed");
  }

  @Test
  void aMemberThatGivesNoAnswerMayHaveRules() throws Exception {
    FleetRulesWait.timeout = Duration.ofSeconds(4);
    Fleet mute = otherMember();
    new QuestionHandler().listenTo(mute);

    assertThatThrownBy(own(builder().build())::getConnection)
        .hasMessageContaining("No answer from " + mute.self());
  }

  @Test
  void anInterruptEndsTheWait() throws Exception {
    redis.stop();
    GovernedDataSource pool = own(builder().fallbackRules(file).build());

    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(pool::getConnection).hasMessageContaining("Interrupted");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  private Fleet otherMember() throws Exception {
    FleetAddress address = new FleetAddress(redis.uri(), FleetAddress.DEFAULT_PREFIX);
    Fleet member = own(FleetMembership.provider().create(address, (level, line) -> {}));
    member.start(Duration.ZERO);
    Poll.holds(() -> assertThat(member.isJoined()).isTrue());
    return member;
  }

  private void push() throws Exception {
    try (FleetOperator operator =
        FleetOperator.connect(redis.uri(), FleetOperator.DEFAULT_PREFIX)) {
      operator.push(RulesDocument.parse("rules.yaml", PUSHED.getBytes(UTF_8)));
    }
  }

  private GovernedDataSource.Builder builder() {
    JdbcDataSource h2 = new JdbcDataSource();
    h2.setURL("jdbc:h2:mem:");
    return GovernedDataSource.builder(h2).rules("fleet").fleet(redis.uri());
  }

  private static Set<String> queuesOf(GovernedDataSource pool) throws SQLException {
    try (Connection connection = pool.getConnection()) {
      return queuesOf(Governor.of(connection).rules());
    }
  }

  private static Set<String> queuesOf(Rules rules) {
    return rules.warehouses().get(Rules.DEFAULT_WAREHOUSE).queues().keySet();
  }

  private <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }
}
