package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Reflection;
import java.lang.System.Logger.Level;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Finds the database's own driver. */
public final class InnerDrivers {
  private static final Map<String, String> ARTIFACTS =
      Map.of(
          "postgresql", "org.postgresql:postgresql",
          "mariadb", "org.mariadb.jdbc:mariadb-java-client",
          "mysql", "com.mysql:mysql-connector-j",
          "h2", "com.h2database:h2");

  private InnerDrivers() {}

  public static Driver find(GovernedUrl url) throws SQLException {
    if (url.subprotocol().isEmpty() || url.subprotocol().equalsIgnoreCase("governor")) {
      throw Settings.invalid(
          "The URL must go on with that of a database, as in jdbc:governor:postgresql://host/db");
    }
    for (Driver driver : Collections.list(DriverManager.getDrivers())) {
      if (accepts(driver, url)) {
        return driver;
      }
    }
    // DriverManager hides the drivers that our class loader cannot see, such as a web
    // application's.
    for (ClassLoader loader : Reflection.visibleLoaders()) {
      Iterator<Driver> drivers = ServiceLoader.load(Driver.class, loader).iterator();
      while (drivers.hasNext()) {
        try {
          Driver driver = drivers.next();
          if (accepts(driver, url)) {
            return driver;
          }
        } catch (ServiceConfigurationError broken) {
          Log.write(Level.DEBUG, "Skipped a JDBC driver that does not load: " + broken);
        }
      }
    }
    throw missing(url);
  }

  public static SQLException missing(GovernedUrl url) {
    String artifact = ARTIFACTS.getOrDefault(url.subprotocol(), "the database's JDBC driver");
    return Settings.invalid(
        "No driver accepts this jdbc:"
            + url.subprotocol()
            + ": URL. Check its form, and that "
            + artifact
            + " is on the class path: the governor holds no database driver");
  }

  private static boolean accepts(Driver driver, GovernedUrl url) {
    try {
      return driver.acceptsURL(url.inner());
    } catch (SQLException notItsUrl) {
      return false;
    }
  }
}
