package dev.jdbcgovernor.internal.deferred;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.jdbc.Deferred;
import dev.jdbcgovernor.internal.session.Session;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement's settings, parameters and batch, until some connection is there to take them. */
final class DeferredStatement<S extends Statement> implements Deferred<S> {
  /** Each getter's setter. The answer is what was set, else the pool's default. */
  private static final Map<String, String> SETTERS =
      Map.of(
          "getQueryTimeout", "setQueryTimeout",
          "getMaxRows", "setMaxRows",
          "getLargeMaxRows", "setLargeMaxRows",
          "getFetchSize", "setFetchSize",
          "getFetchDirection", "setFetchDirection",
          "getMaxFieldSize", "setMaxFieldSize");

  private final Lender pool;
  private final Session session;
  private final SqlFunction<Connection, S> make;
  private final S standIn;
  private final Recording recording = new Recording();
  private final Map<String, @Nullable Object> settings = new HashMap<>();
  private @Nullable SqlRunnable force;

  // Another thread may close or cancel it.
  private volatile @Nullable S real;
  private volatile boolean closed;

  DeferredStatement(Lender pool, Session session, Class<S> type, SqlFunction<Connection, S> make) {
    this.pool = pool;
    this.session = session;
    this.make = make;
    this.standIn = Reflection.proxy(type, this::handle);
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
      recording.replayOn(statement);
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

  private @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException {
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
    return Reflection.invoke(requireNonNull(real), method, Recording.withRealValues(arguments));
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
    String name = method.getName();
    if (name.equals("clearBatch")) {
      recording.unseal("addBatch", DeferredStatement::keyOf);
    }
    @Nullable Object[] values = isRecordable(method, arguments) ? Snapshots.of(arguments) : null;
    if (values == null) {
      return false;
    }
    if (name.equals("addBatch")) {
      recording.seal(method, values, null);
    } else {
      recording.put(keyOf(method, values), method, values);
    }
    if (SETTERS.containsValue(name)) {
      settings.put(name, values[0]);
    }
    return true;
  }

  /** What a driver would certainly reject is not put off, so that it fails in the right call. */
  private static boolean isRecordable(Method method, @Nullable Object[] arguments) {
    String name = method.getName();
    if (isParameter(method)) {
      return arguments[0] instanceof Integer index ? index > 0 : arguments[0] != null;
    }
    return switch (name) {
      case "addBatch" ->
          arguments.length == 0
              || (arguments[0] != null && method.getDeclaringClass() == Statement.class);
      case "clearBatch", "clearParameters", "closeOnCompletion" -> true;
      case "setFetchDirection" -> Objects.equals(arguments[0], ResultSet.FETCH_FORWARD);
      // The least fetch size is how Connector/J is told to stream.
      case "setFetchSize" ->
          arguments[0] instanceof Integer n && (n >= 0 || n == Integer.MIN_VALUE);
      default -> name.startsWith("set") && !(arguments[0] instanceof Number n && n.longValue() < 0);
    };
  }

  private static boolean isParameter(Method method) {
    return method.getDeclaringClass() != Statement.class
        && method.getParameterCount() > 1
        && method.getReturnType() == void.class;
  }

  private static Object keyOf(Method method, @Nullable Object[] arguments) {
    if (!isParameter(method)) {
      return method;
    }
    Object parameter = requireNonNull(arguments[0]);
    return method.getName().startsWith("set") ? parameter : List.of(parameter);
  }
}
