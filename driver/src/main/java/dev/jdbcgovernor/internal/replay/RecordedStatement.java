package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement whose calls go to the driver and are recorded, so that it can be made again. */
public final class RecordedStatement<S extends Statement> implements Reflection.Handler {
  /** Their results give the application nothing that belongs to the present connection. */
  private static final Set<String> HARMLESS_RESULTS = Set.of("getWarnings", "getConnection");

  private final Session session;
  private final SqlFunction<Connection, S> maker;
  private final StatementLog log = new StatementLog();

  /** Null if its connection is never given back. */
  private final @Nullable ReturnableConnection connection;

  private volatile S real;
  private volatile boolean closed;

  /** Why it could not be made again on the connection that took the place of its own. */
  private @Nullable SQLException reopenFailure;

  RecordedStatement(
      Session session,
      SqlFunction<Connection, S> maker,
      S real,
      @Nullable ReturnableConnection connection) {

    this.session = session;
    this.maker = maker;
    this.real = real;
    this.connection = connection;
  }

  public S real() {
    return real;
  }

  /** Whether {@link #repeatOn} would make a statement that behaves as the real one. */
  public boolean isRepeatable() {
    return log.isRepeatable(session.dataSource().vendor().copiesBoundValues());
  }

  /** Makes the statement on that connection, with its settings, parameters and batch. */
  public S repeatOn(Connection other) throws SQLException {
    S statement = maker.apply(other);
    try {
      log.repeatOn(statement, other);
      return statement;
    } catch (SQLException | RuntimeException e) {
      statement.close();
      throw e;
    }
  }

  /**
   * Makes sure that the real statement is there, and stays there until the caller gives it back.
   */
  public void beforeCall() throws SQLException {
    if (connection != null) {
      connection.beforeCall();
    }
    if (reopenFailure != null) {
      throw reopenFailure;
    }
    // Another thread may have closed it while the connection was away.
    if (closed) {
      real.close();
    }
  }

  @Override
  public @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException {
    String name = method.getName();
    switch (name) {
      case "toString" -> {
        return real.toString();
      }
      case "isClosed" -> {
        return closed || (isPresent() ? real.isClosed() : session.isClosed());
      }
      case "close", "cancel" -> {
        if (name.equals("close")) {
          closed = true;
        }
        return isPresent() ? Reflection.invoke(real, method, arguments) : null;
      }
      default -> {
        beforeCall();
        return callAndRecord(method, arguments);
      }
    }
  }

  boolean isClosed() {
    return closed;
  }

  /**
   * For the calls that another thread may make while the connection is away, which must not wait.
   */
  private boolean isPresent() {
    return connection == null || (connection.isPresent() && reopenFailure == null);
  }

  /** H2 keeps a query timeout on the connection, where the pool's next borrower would get it. */
  void closeUntilReopened() {
    try (Statement statement = real) {
      if (!closed && log.hasCalled("setQueryTimeout")) {
        statement.setQueryTimeout(0);
      }
    } catch (SQLException e) {
      Log.write(Level.DEBUG, "Could not close a statement before a wait: " + Log.codeOf(e));
    }
  }

  /** A failure belongs to this statement alone, and its next call reports it. */
  void reopenOn(Connection next) {
    try {
      if (!closed) {
        real = repeatOn(next);
      }
    } catch (SQLException e) {
      reopenFailure = e;
    }
  }

  private @Nullable Object callAndRecord(Method method, @Nullable Object[] arguments)
      throws SQLException {
    Object result;
    try {
      result = Reflection.invoke(real, method, arguments);
    } catch (SQLException | RuntimeException e) {
      log.failed(method, arguments);
      pinConnection();
      throw e;
    }
    log.succeeded(method, arguments);
    Class<?> returned = method.getReturnType();
    if (result == null || returned.isPrimitive() || returned == String.class) {
      return result;
    }
    // MyBatis asks for the parameters' types before it binds.
    if (connection != null && connection.isReturnable() && returned == ParameterMetaData.class) {
      return follow((ParameterMetaData) result);
    }
    if (!HARMLESS_RESULTS.contains(method.getName())) {
      pinConnection();
    }
    return result;
  }

  private ParameterMetaData follow(ParameterMetaData first) {
    Following<S, ParameterMetaData> types =
        new Following<>(
            real, first, statement -> ((PreparedStatement) statement).getParameterMetaData());
    return Reflection.forwardingProxy(
        ParameterMetaData.class,
        (method, arguments) -> {
          beforeCall();
          if (method.getName().equals("unwrap")) {
            pinConnection();
          }
          return Reflection.invoke(types.on(real), method, arguments);
        });
  }

  private void pinConnection() throws SQLException {
    if (connection != null) {
      connection.pin();
    }
  }
}
