package dev.jdbcgovernor.packaging;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

class LargeStatementIT {
  private static final String RULES =
      """
      queues:
        closed:
          max_concurrency: 0
          max_queue_size: 0
          classifiers:
            reads: {read_table: fenced}
            writes: {write_table: fenced}
      """;

  @ParameterizedTest
  @EngineSource({H2, POSTGRESQL, MARIADB})
  void runAsOnTheBareDriverAndReachTheirQueue(Engine engine, @TempDir Path scratch)
      throws Exception {
    Map<String, String> outcomes = outcomesOn(engine, scratch);

    for (Shape shape : Shape.values()) {
      assertThat(outcomes.get(shape + " governed"))
          .as("%s on a table that no classifier names", shape)
          .isNotNull()
          .isEqualTo(outcomes.get(shape + " bare"));
      assertThat(outcomes.get(shape + " fenced"))
          .as("%s on the table of the closed queue", shape)
          .contains("53400", "\"closed\"", shape == Shape.VALUES ? "\"writes\"" : "\"reads\"");
    }
    // Equal errors would also pass, so make sure that the set-up lets statements succeed.
    assertThat(outcomes)
        .containsEntry("VALUES bare", "changed 100000")
        .containsEntry("IN_LIST bare", "counted 2");
  }

  private static Map<String, String> outcomesOn(Engine engine, Path scratch) throws Exception {
    try (TestDatabase db = engine.create()) {
      Map<String, String> environment =
          Map.of(
              // H2 in memory cannot be reached from another JVM.
              "DB_URL", engine == H2 ? "jdbc:h2:mem:large" : db.url(),
              "DB_USER", db.user(),
              "DB_PASSWORD", db.password(),
              "GOVERNOR_RULES", WayIn.writeRules(RULES).toString());
      List<Class<?>> driver = List.of(DriverManager.getDriver(db.url()).getClass());
      return SeparateJvm.run(Application.class, driver, environment, scratch).out().stream()
          .map(line -> line.split("=", 2))
          .collect(toMap(parts -> parts[0], parts -> parts[1]));
    }
  }

  enum Shape {
    VALUES,
    IN_LIST,
    ORS,
    PARENTHESES;

    String on(String table) {
      String count = "SELECT count(*) FROM " + table + " WHERE ";
      return switch (this) {
        case VALUES -> {
          String note = "x".repeat(90);
          yield "INSERT INTO %s VALUES ".formatted(table)
              + repeat(100_000, ", ", i -> "(" + i + ", '" + note + "')");
        }
        case IN_LIST -> count + "id IN (" + repeat(100_000, ", ", Integer::toString) + ")";
        case ORS -> count + repeat(5_000, " OR ", i -> "id = " + i);
        case PARENTHESES -> count + "(".repeat(2_000) + "id = 1" + ")".repeat(2_000);
      };
    }

    private static String repeat(int times, String separator, IntFunction<String> item) {
      return IntStream.range(0, times).mapToObj(item).collect(joining(separator));
    }
  }

  static final class Application {
    private static final long DEEP_STACK_BYTES = 64 << 20;

    public static void main(String[] args) throws Exception {
      String url = System.getenv("DB_URL");
      try (Connection bare = connect(url);
          Connection governed = connect(url.replaceFirst("jdbc:", "jdbc:governor:"));
          Statement setUp = bare.createStatement()) {
        setUp.execute("CREATE TABLE fenced (id int, note varchar(100))");
        setUp.execute("CREATE TABLE unfenced (id int, note varchar(100))");
        for (Shape shape : Shape.values()) {
          // On an ordinary stack, and first, so that the governor has nothing cached.
          System.out.println(shape + " fenced=" + outcome(governed, shape.on("fenced")));
          String sql = shape.on("unfenced");
          for (Connection connection : List.of(bare, governed)) {
            setUp.execute("TRUNCATE TABLE unfenced");
            setUp.execute("INSERT INTO unfenced VALUES (1, 'a'), (99999, 'b'), (-1, 'c')");
            String way = connection == bare ? "bare" : "governed";
            System.out.println(shape + " " + way + "=" + outcomeOnDeepStack(connection, sql));
          }
        }
      }
    }

    private static Connection connect(String url) throws SQLException {
      return DriverManager.getConnection(
          url, System.getenv("DB_USER"), System.getenv("DB_PASSWORD"));
    }

    /** On an ordinary stack, whether H2's own parser overflows depends on what the JIT has done. */
    private static String outcomeOnDeepStack(Connection connection, String sql) throws Exception {
      FutureTask<String> task = new FutureTask<>(() -> outcome(connection, sql));
      new Thread(null, task, "deep-stack", DEEP_STACK_BYTES).start();
      return task.get();
    }

    private static String outcome(Connection connection, String sql) {
      try (Statement statement = connection.createStatement()) {
        if (!statement.execute(sql)) {
          return "changed " + statement.getUpdateCount();
        }
        try (ResultSet row = statement.getResultSet()) {
          row.next();
          return "counted " + row.getLong(1);
        }
      } catch (SQLException e) {
        String error = e.getClass().getName() + " " + e.getSQLState() + " " + e.getErrorCode();
        // A database's own text can name the connection, and so differ.
        return "53400".equals(e.getSQLState()) ? error + " " + e.getMessage() : error;
      }
    }
  }
}
