package dev.jdbcgovernor.testing;

import static dev.jdbcgovernor.testing.Engine.DUCKDB;
import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.HSQLDB;
import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.MYSQL;
import static dev.jdbcgovernor.testing.Engine.MYSQL_CONNECTOR;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.testing.Engine.SQLITE;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/**
 * Chooses how much of a test runs. With {@code CI=true} a test runs on every engine that it applies
 * to. Otherwise it runs on one of them: a real server if possible, and PostgreSQL first. With
 * {@code -Dtest.engine=NAME}, it runs on that engine or is skipped.
 */
public final class Matrix {
  private static final List<Engine> PREFERRED_FIRST =
      List.of(POSTGRESQL, MARIADB, PGBOUNCER, MYSQL_CONNECTOR, H2, HSQLDB, SQLITE, DUCKDB, MYSQL);

  private static final @Nullable String ONLY = System.getProperty("test.engine");

  private Matrix() {}

  /** Whether the environment has {@code CI=true}. */
  static boolean isWhole() {
    return "true".equals(System.getenv("CI"));
  }

  static void skipUnlessChosen(Engine engine) {
    Assumptions.assumeTrue(
        ONLY == null || Engine.valueOf(ONLY) == engine, "test.engine is " + ONLY);
  }

  /** How many rounds, seeds or seconds a long test takes: {@code whole} with {@code CI=true}. */
  public static int size(int quick, int whole) {
    return isWhole() ? whole : quick;
  }

  /**
   * The engines to run a test on.
   *
   * @param on the engines that the test applies to; none means all but MySQL and the limited ones
   */
  public static List<Engine> engines(Engine... on) {
    return engines(on, new Engine[0]);
  }

  /** The same, for a test that does not apply to the engines in {@code except}. */
  public static List<Engine> engines(Engine[] on, Engine[] except) {
    List<Engine> applicable =
        Stream.of(on.length == 0 ? Engine.values() : on)
            .filter(engine -> on.length > 0 || (!engine.isLimited() && engine != MYSQL))
            .filter(engine -> !List.of(except).contains(engine))
            .toList();
    if (ONLY != null && applicable.contains(Engine.valueOf(ONLY))) {
      return List.of(Engine.valueOf(ONLY));
    }
    return isWhole() && ONLY == null
        ? applicable
        : applicable.stream().min(Comparator.comparingInt(PREFERRED_FIRST::indexOf)).stream()
            .toList();
  }
}
