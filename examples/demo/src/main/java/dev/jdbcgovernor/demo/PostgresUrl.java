package dev.jdbcgovernor.demo;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/**
 * Connects to the URL that the user gave, or says why not. It repeats neither the URL nor the
 * driver's message: one wrong separator makes the password part of a name that the server quotes.
 */
final class PostgresUrl {
  private PostgresUrl() {}

  static Connection connect(String url) throws DemoException {
    if (!isWellFormed(url)) {
      throw new DemoException("That is not a PostgreSQL JDBC URL.\n" + Demo.USAGE);
    }
    try {
      return DriverManager.getConnection(url);
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      throw new DemoException(
          "Could not connect to PostgreSQL: %s (SQLState %s).".formatted(reason(state), state));
    }
  }

  private static boolean isWellFormed(String url) {
    boolean hasLoginBeforeHost = url.split("\\?", 2)[0].contains("@");
    if (!url.startsWith("jdbc:postgresql:") || hasLoginBeforeHost) {
      return false;
    }
    try {
      return DriverManager.getDriver(url) != null;
    } catch (SQLException noDriverAcceptsIt) {
      return false;
    }
  }

  private static String reason(String sqlState) {
    return switch (sqlState) {
      case "08001" -> "no server answered at that host and port";
      case "08004" -> "the server wants a password, or other TLS settings";
      case "28000", "28P01" -> "the server rejected the user or the password";
      case "3D000" -> "the database does not exist";
      case "53300" -> "the server has too many connections";
      default -> "check the URL and the server's log";
    };
  }
}
