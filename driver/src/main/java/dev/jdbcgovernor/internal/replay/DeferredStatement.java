package dev.jdbcgovernor.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement's settings, parameters and batch, until some connection is there to take them. */
final class DeferredStatement<S extends Statement> implements Deferred<S>, Reflection.Handler {
  /** Each getter's setter. The answer is what was set, else the pool's default. */
  private static final Map<String, String> SETTERS =
      Map.of(
          "getQueryTimeout", "setQueryTimeout",
          "getMaxRows", "setMaxRows",
          "getLargeMaxRows", "setLargeMaxRows",
          "getFetchSize", "setFetchSize",
          "getFetchDirection", "setFetchDirection",
          "getMaxFieldSize", "setMaxFieldSize");

  private Lender pool;
  private Session session;
  private SqlFunction<Connection, S> make;
  private S standIn;
  private StatementRecord calls = new StatementRecord();
  private Map<String, @Nullable Object> settings = Map.of();
  private @Nullable SqlRunnable force;

  /** The next in its connection's list of those that are yet to be prepared. */
  @Nullable DeferredStatement<?> earlier;

  // Another thread may close or cancel it.
  private volatile @Nullable S real;
  private volatile boolean closed;

  DeferredStatement(Lender pool, Session session, Class<S> type, SqlFunction<Connection, S> make) {
    this.pool = pool;
    this.session = session;
    this.make = make;
    this.standIn = Reflection.proxy(type, this);
  }

  @Override
  public S standIn() {
    return standIn;
  }

  @Override
  public void whenForced(SqlRunnable force) {
    this.force = force;
  }

  @Override
  public S makeOn(Connection connection) throws SQLException {
    S made = real;
    if (made != null) {
      return made;
    }
    S statement = make.apply(connection);
    try {
      calls.replayOn(statement, null);
    } catch (SQLException | RuntimeException e) {
      statement.close();
      throw e;
    }
    real = statement;
    if (closed) {
      statement.close();
    }
    return statement;
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException {
    // Nearly every call binds a parameter.
    if (StatementRecord.isParameter(method)
        && real == null
        && !closed
        && !session.isClosed()
        && calls.add(method, arguments)) {
      return null;
    }
    String name = method.getName();
    if (name.equals("close")) {
      closed = true;
    }
    if (real == null) {
      if (name.equals("isClosed") || name.equals("close")) {
        return closed || session.isClosed();
      }
      if (closed || session.isClosed()) {
        throw new SQLException("The statement is closed", "55000");
      }
      if (name.equals("cancel") || name.endsWith("Warnings") || record(method, arguments)) {
        return null;
      }
      if (isKnown(name)) {
        Object value = settings.get(SETTERS.get(name));
        return value != null ? value : pool.answer(method, arguments);
      }
      requireNonNull(force).run();
    }
    return Reflection.invoke(
        requireNonNull(real),
        method,
        Recording.withRealValues(arguments, standIn -> standIn.real()));
  }

  /** The two row limits are one setting, which drivers convert in their own ways. */
  private boolean isKnown(String getter) {
    return switch (getter) {
      case "getMaxRows" -> !settings.containsKey("setLargeMaxRows");
      case "getLargeMaxRows" -> !settings.containsKey("setMaxRows");
      default -> SETTERS.containsKey(getter);
    };
  }

  private boolean record(Method method, @Nullable Object[] arguments) {
    boolean recorded = calls.add(method, arguments);
    if (recorded && SETTERS.containsValue(method.getName())) {
      settings = new HashMap<>(settings);
      settings.put(method.getName(), arguments[0]);
    }
    return recorded;
  }
}
