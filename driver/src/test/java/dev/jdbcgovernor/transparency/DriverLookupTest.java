package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.transparency.Run.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.jdbcgovernor.GovernorDriver;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The governor as one driver among others, in one class loader among others. */
class DriverLookupTest {
  private static final String GOVERNOR = "dev.jdbcgovernor.GovernorDriver";
  private static final Predicate<String> HSQLDB_JAR =
      Pattern.compile("hsqldb-[^/\\\\]*jar$").asPredicate();

  /** DriverManager offers each URL to every driver, and reports the first exception it gets. */
  @ParameterizedTest
  @ValueSource(strings = {"jdbc:h2:mem:other", "jdbc:governors:h2:mem:", "jdbc:", "", "%;?=&"})
  void declinesOtherDriversUrlsQuietly(String url) throws SQLException {
    Driver governor = new GovernorDriver();

    assertThat(governor.acceptsURL(url)).isFalse();
    assertThat(governor.connect(url, new Properties())).isNull();
  }

  @ParameterizedTest
  @EngineSource
  void aWrongPasswordFailsAsOnTheBareDriver(Engine engine) throws SQLException {
    try (TestDatabase db = engine.create()) {
      assertThat(refusalOf(WayIn.prefixed(db.url()), db)).isEqualTo(refusalOf(db.url(), db));
    }
  }

  private static String refusalOf(String url, TestDatabase db) throws SQLException {
    return Rendering.of(
        assertThrows(
            SQLException.class, () -> DriverManager.getConnection(url, db.user(), "wrong")));
  }

  /** HikariCP passes the same object to every connect. */
  @Test
  void leavesTheCallersPropertiesAlone() throws SQLException {
    Properties properties = Samples.properties("governor.application_name", "billing");
    properties.setProperty("user", "ann");
    Map<Object, Object> before = Map.copyOf(properties);

    DriverManager.getConnection("jdbc:governor:h2:mem:", properties).close();

    assertThat(properties).isEqualTo(before);
  }

  /** As in a web application that brings both jars: DriverManager never scanned its loader. */
  @Test
  void findsADriverBesideItInAChildLoader() throws Exception {
    try (URLClassLoader application = loader(entry -> true, ClassLoader.getPlatformClassLoader())) {
      assertThat(connectWithin(application)).isEqualTo("HSQL Database Engine");
    }
  }

  /** As in an application server that has the governor among its shared libraries. */
  @Test
  void findsADriverThatOnlyTheContextLoaderSees() throws Exception {
    try (URLClassLoader server = loader(HSQLDB_JAR.negate(), ClassLoader.getPlatformClassLoader());
        URLClassLoader application = loader(HSQLDB_JAR, server)) {
      assertThatThrownBy(() -> server.loadClass("org.hsqldb.jdbc.JDBCDriver"))
          .isInstanceOf(ClassNotFoundException.class);

      assertThat(connectWithin(application)).isEqualTo("HSQL Database Engine");
    }
  }

  private static String connectWithin(ClassLoader application) throws Exception {
    return inBackground(
            () -> {
              Thread.currentThread().setContextClassLoader(application);
              Driver governor =
                  (Driver) application.loadClass(GOVERNOR).getConstructor().newInstance();
              String url = "jdbc:governor:hsqldb:mem:child;shutdown=true";
              try (Connection connection =
                  governor.connect(url, Samples.properties("user", "SA"))) {
                return connection.getMetaData().getDatabaseProductName();
              }
            })
        .get();
  }

  private static URLClassLoader loader(Predicate<String> entries, ClassLoader parent)
      throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (entries.test(entry)) {
        urls.add(Path.of(entry).toUri().toURL());
      }
    }
    return new URLClassLoader(urls.toArray(URL[]::new), parent);
  }
}
