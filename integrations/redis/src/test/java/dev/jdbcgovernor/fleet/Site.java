package dev.jdbcgovernor.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.MemberJvm;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A database, a Redis and the members of one fleet. Statements on the table {@code jobs} go to the
 * queue {@code work}, except for deletes.
 */
final class Site implements AutoCloseable {
  private static final String RULES =
      """
      queues:
        work: {%1$s, classifiers: {reads: {read_table: jobs}, writes: {write_table: jobs}}}
        other: {%1$s, classifiers: {deletes: {command_tag: DELETE, priority: 60}}}
      """;
  private static final String KEYS = "jdbc-governor:v1:queue:init_warehouse/work:";

  /** Runs in the queue, and holds its slot until {@link #openGate}. PostgreSQL only. */
  static final String AT_GATE = "SELECT at_gate() FROM jobs WHERE id = 1";

  /** It polls, because a holder that waits for a lock would lend its slot. */
  private static final String GATE =
      """
      CREATE FUNCTION at_gate() RETURNS void LANGUAGE plpgsql AS $$ BEGIN
        WHILE NOT pg_try_advisory_xact_lock_shared(1) LOOP PERFORM pg_sleep(0.01); END LOOP;
      END $$
      """;

  static final String QUICK = "SELECT count(*) FROM jobs";

  final RedisServer redis;
  final TestDatabase database;
  private final Path directory;
  private final Connection bare;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  Site(Path directory) throws Exception {
    this(directory, Engine.POSTGRESQL);
  }

  Site(Path directory, Engine engine) throws Exception {
    this.directory = directory;
    redis = own(RedisServer.start());
    database = own(engine.create());
    database.execute(
        "CREATE TABLE jobs (id int PRIMARY KEY, n int)", "INSERT INTO jobs VALUES (1, 0), (2, 0)");
    if (engine.isPostgres()) {
      database.execute(GATE);
    }
    bare = own(database.connect());
  }

  /** Starts real processes, and returns once each knows of all. */
  List<MemberJvm> processes(int count, String properties) throws Exception {
    Map<String, String> settings =
        Map.of("governor.fleet", redis.uri(), "governor.rules", rules(properties).toString());
    List<MemberJvm> members = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      members.add(own(MemberJvm.start(database, settings)));
    }
    awaitJoined(members);
    return members;
  }

  void awaitJoined(List<MemberJvm> members) throws Exception {
    for (MemberJvm member : members) {
      Poll.holds(
          () -> {
            assertThat(member.state()).isEqualTo("JOINED");
            assertThat(member.members()).hasSize(members.size());
          });
    }
  }

  /** A member in this JVM, which starts faster: with a rules file of its own, it shares nothing. */
  Member member(String properties) throws Exception {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(database.url());
    pool.setUsername(database.user());
    pool.setPassword(database.password());
    pool.setMinimumIdle(0);
    pool.setMaximumPoolSize(20);
    Member member =
        new Member(
            own(
                GovernedDataSource.builder(pool)
                    .rules(rules(properties))
                    .fleet(redis.uri())
                    .build()));
    member.awaitState(FleetSnapshot.State.JOINED);
    return member;
  }

  /** A wrapped pool. */
  record Member(GovernedDataSource pool) {
    Governor governor() throws SQLException {
      return pool.governor();
    }

    QueueSnapshot queue() throws SQLException {
      return governor().getQueues().stream()
          .filter(queue -> queue.name().equals("work"))
          .findAny()
          .orElseThrow();
    }

    void set(String key, String value) throws SQLException {
      governor().setQueueProperty("init_warehouse", "work", key, value);
    }

    void run(String sql) throws SQLException {
      try (Connection connection = pool.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
    }

    CompletableFuture<Void> submit(String sql) {
      CompletableFuture<Void> done = new CompletableFuture<>();
      new Thread(
              () -> {
                try {
                  run(sql);
                  done.complete(null);
                } catch (SQLException | RuntimeException e) {
                  done.completeExceptionally(e);
                }
              })
          .start();
      return done;
    }

    void awaitState(FleetSnapshot.State state) throws Exception {
      Poll.holds(() -> assertThat(governor().getFleet().state()).isEqualTo(state));
    }

    void awaitOwn(int running, int waiting) throws Exception {
      Poll.holds(
          () -> {
            QueueSnapshot queue = queue();
            assertThat(List.of(queue.running(), queue.waiting())).containsExactly(running, waiting);
          });
    }
  }

  void closeGate() throws SQLException {
    query("SELECT pg_advisory_lock(1)");
  }

  void openGate() throws SQLException {
    query("SELECT pg_advisory_unlock(1)");
  }

  /** Waits until Redis has that many holders and waiters. */
  void awaitCounts(int running, int waiting) throws Exception {
    String script =
        "local k = ARGV[1] return redis.call('SCARD', k .. 'holders') .. ' ' .."
            + " #redis.call('ZRANGE', k .. 'urgent', 0, -1) + redis.call('ZCARD', k .. 'ordinary')"
            + " + redis.call('ZCARD', k .. 'paused')";
    Poll.holds(
        () -> assertThat(redis.call("EVAL", script, "0", KEYS)).isEqualTo(running + " " + waiting));
  }

  void awaitIdle() throws Exception {
    awaitCounts(0, 0);
    assertThat(redis.call("EXISTS", KEYS + "loans")).isEqualTo("0");
  }

  /** Waits until the server has that many statements that wait for a lock or at the gate. */
  void awaitBlocked(int count) throws Exception {
    String sql =
        "SELECT count(*) FROM pg_stat_activity"
            + " WHERE datname = current_database() AND (wait_event_type = 'Lock'"
            + " OR state = 'active' AND query LIKE 'SELECT at_gate()%')";
    Poll.holds(() -> assertThat(query(sql)).isEqualTo("" + count));
  }

  /** Without the governor. Returns the first value. */
  String query(String sql) throws SQLException {
    try (Statement statement = bare.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return rows.next() ? rows.getString(1) : null;
    }
  }

  @Override
  public void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  private Path rules(String properties) throws IOException {
    return Files.writeString(
        Files.createTempFile(directory, "rules", ".yaml"), RULES.formatted(properties));
  }

  private <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }
}
