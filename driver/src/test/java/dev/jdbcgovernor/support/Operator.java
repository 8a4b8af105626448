package dev.jdbcgovernor.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** An admin connection inside the application, by the stage's way in. */
public record Operator(Stage stage, Connection connection) {
  public static final String PAUSED = "max_concurrency: 0, queue_timeout_ms: 20000";
  public static final String UNLIMITED = "max_concurrency: -1";

  /** Governs the stage by {@link Stage#rules}. */
  public static Operator withLimits(Stage stage, String limits) throws SQLException {
    return withRules(stage, Stage.rules(limits));
  }

  public static Operator withRules(Stage stage, String rules) throws SQLException {
    return withPoolOf(10, stage, rules);
  }

  public static Operator withPoolOf(int size, Stage stage, String rules) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("governor.admin", "true");
    settings.setProperty("governor.application_name", "Billing");
    stage.governBy(rules, settings, pool -> pool.setMaximumPoolSize(size));
    return new Operator(stage, stage.connect());
  }

  /** Returns the warnings. */
  public List<String> run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return warningsOf(statement);
    }
  }

  public void set(String queue, String key, Object value) throws SQLException {
    run("CALL hg_set_query_queue_property('%s', '%s', '%s')".formatted(queue, key, value));
  }

  public List<Map<String, String>> rows(String sql) throws SQLException {
    return Sql.rows(connection, sql);
  }

  public List<String> column(String sql) throws SQLException {
    return Sql.column(connection, sql);
  }

  public String digestOf(String sql) throws SQLException {
    return Sql.explain(connection, sql).get("digest");
  }

  public Governor governor() throws SQLException {
    return Governor.of(connection);
  }

  /** The id of the one statement that has, or is about to have, this status. */
  public long idOf(String status) throws SQLException {
    Governor governor = governor();
    return Poll.until(
            "one statement in " + status,
            () -> governor.getActivity().stream().filter(s -> s.status().equals(status)).toList(),
            found -> found.size() == 1)
        .get(0)
        .queryId();
  }

  public Path file() {
    return stage.governed().rulesFile();
  }

  public static List<String> warningsOf(Statement statement) throws SQLException {
    List<String> messages = new ArrayList<>();
    for (SQLWarning next = statement.getWarnings(); next != null; next = next.getNextWarning()) {
      messages.add(next.getMessage());
    }
    return messages;
  }

  public static SQLException failureOf(SqlRunnable call) {
    SQLException failure = catchThrowableOfType(SQLException.class, call::run);
    assertThat((Throwable) failure).as("the call's failure").isNotNull();
    return failure;
  }

  public static String stateOf(SqlRunnable call) {
    return failureOf(call).getSQLState();
  }
}
