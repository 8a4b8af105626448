package dev.jdbcgovernor.offloading;

import static dev.jdbcgovernor.offloading.App.beginReadOnly;
import static dev.jdbcgovernor.offloading.App.value;
import static dev.jdbcgovernor.offloading.Replicated.PRIMARY;
import static dev.jdbcgovernor.offloading.Replicated.REPLICA;
import static dev.jdbcgovernor.offloading.Replicated.WHERE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.offload.OffloadPools;
import dev.jdbcgovernor.support.CapturedLog;
import dev.jdbcgovernor.support.Governed;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Poll;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Naming the endpoint, failing to, and what is left after closing. */
class EndpointSetUpTest {
  @RegisterExtension static final Replicated DB = new Replicated();

  @ParameterizedTest
  @EnumSource
  void thePropertyNeedsAnEndpoint(WayIn way) throws Exception {
    try (Governed governed =
        way.open(DB.primary, "queues: {reports: {computing_resource: serverless}}")) {
      assertThatThrownBy(governed::connect).hasMessageContaining("governor.serverless_url");
    }
    try (Governed governed = way.open(DB.primary, "queues: {reports: {}}");
        Connection connection = governed.connect()) {
      Governor governor = Governor.of(connection);
      assertThatThrownBy(
              () ->
                  governor.setQueueProperty(
                      "init_warehouse", "reports", "computing_resource", "serverless"))
          .hasMessageContaining("governor.serverless_url");
    }
  }

  @Test
  void everythingFitsInTheUrl() throws Exception {
    Path rules = WayIn.writeRules("queues: {default_queue: {computing_resource: serverless}}");
    String url =
        "%s?user=%s&password=%s&governor.rules=%s&governor.serverless_url=%s"
            .formatted(
                WayIn.prefixed(DB.primary.url()),
                DB.primary.user(),
                DB.primary.password(),
                rules,
                DB.replica.url(DB.primary));
    try (Connection connection = DriverManager.getConnection(url)) {
      assertThat(value(connection, WHERE)).isEqualTo(REPLICA);
    }
  }

  @BothWaysIn
  void anEndpointWithOtherSessionsIsNotUsed(App.Way way) throws Exception {
    try (App app =
        DB.app(way).endpoint(DB.replica.url(DB.primary) + "?currentSchema=tenant").start()) {
      assertThat(value(app.connect(), WHERE)).isEqualTo(PRIMARY);
      assertThat(app.whyLocal()).contains("another user, schema");
    }
  }

  @Test
  void noPasswordIsShown() throws Exception {
    String wrong = "not-the-password";
    StringWriter shown = new StringWriter();
    try (CapturedLog log = new CapturedLog();
        App app =
            DB.app(App.Way.PREFIX)
                .endpoint(DB.replica.url(DB.primary) + "?password=" + wrong)
                .start()) {
      assertThat(value(app.connect(), WHERE)).isEqualTo(PRIMARY);
      assertThat(log.lines()).anyMatch(line -> line.contains("endpoint is down (SQLState 28P01"));
      catchThrowable(
              DB.app(App.Way.PREFIX).endpoint("jdbc:unknown://127.0.0.1/?password=" + wrong)::start)
          .printStackTrace(new PrintWriter(shown));
      shown.write(log.lines() + " " + app.governor.getQueryLog());
    }
    assertThat(shown.toString()).doesNotContain(wrong, DB.primary.password());
  }

  @ParameterizedTest
  @EnumSource
  void closingLeavesNoThreadOrConnection(App.Way way) throws Exception {
    String others =
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
    try (App app = DB.app(way).start()) {
      assertThat(app.connect().createStatement().execute(WHERE)).isTrue();
      assertThat(value(beginReadOnly(app.connect()), WHERE)).isEqualTo(REPLICA);
      assertThat(poolThreads()).isNotEmpty();
    }
    try (Connection onReplica = DB.connectToReplica()) {
      Poll.until("no other session", () -> value(onReplica, others), "0"::equals);
    }
    Poll.until("no thread", EndpointSetUpTest::poolThreads, List::isEmpty);
    assertThat(OffloadPools.queues()).isEmpty();
  }

  private static List<String> poolThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> name.startsWith("jdbc-governor-serverless"))
        .toList();
  }
}
