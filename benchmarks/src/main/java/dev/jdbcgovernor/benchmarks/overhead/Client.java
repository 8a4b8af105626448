package dev.jdbcgovernor.benchmarks.overhead;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.sql.SQLException;
import org.openjdk.jmh.infra.Blackhole;

/** One side's timed code. */
interface Client {
  void prepared(Blackhole sink) throws SQLException;

  void pooled(Blackhole sink) throws SQLException;

  void literals(Blackhole sink) throws SQLException;

  void read(Blackhole sink) throws SQLException;

  void batch(Blackhole sink) throws SQLException;

  void lookups(Blackhole sink) throws SQLException;

  void yielding(Blackhole sink) throws SQLException;

  /**
   * Defines the class anew. At a call site that both sides shared, the JIT would favour one of
   * them, by more than a wrapper adds to reading a row.
   */
  static Class<? extends Client> newCopy() throws IOException, IllegalAccessException {
    try (InputStream code = Client.class.getResourceAsStream("JdbcClient.class")) {
      return MethodHandles.lookup()
          .defineHiddenClass(code.readAllBytes(), true)
          .lookupClass()
          .asSubclass(Client.class);
    }
  }
}
