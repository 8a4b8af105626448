package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.execution.PhysicalConnection;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The calls that have shaped a borrowed connection: how to repeat them on another, and how to undo
 * them. Undoing is needed because pools reset few settings, and the application will reset its
 * settings only on the connection that it has at the end.
 */
final class ConnectionLog {
  private static final int MAX_CALLS = 100;

  /** The getter of each setting that can be repeated and undone, by the name of its setter. */
  private static final Map<String, Method> GETTERS =
      Map.of(
          "setAutoCommit", method("getAutoCommit"),
          "setReadOnly", method("isReadOnly"),
          "setTransactionIsolation", method("getTransactionIsolation"),
          "setHoldability", method("getHoldability"),
          "setNetworkTimeout", method("getNetworkTimeout"),
          "setCatalog", method("getCatalog"),
          "setSchema", method("getSchema"),
          "setClientInfo", method("getClientInfo", String.class));

  /** Applications act on these answers, so the next connection must give the same. */
  private static final Map<String, Method> SETTERS =
      Map.of(
          "isReadOnly", method("setReadOnly", boolean.class),
          "getTransactionIsolation", method("setTransactionIsolation", int.class),
          "getHoldability", method("setHoldability", int.class),
          "getCatalog", method("setCatalog", String.class),
          "getSchema", method("setSchema", String.class));

  /** These change how statements are classified. */
  private static final Set<String> CONTEXT_SETTERS =
      Set.of("setCatalog", "setSchema", "setClientInfo");

  private static final Set<String> OTHER_REPEATED =
      Set.of("commit", "rollback", "beginRequest", "endRequest");

  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          "getAutoCommit",
          "getNetworkTimeout",
          "getClientInfo",
          "getWarnings",
          "clearWarnings",
          "isClosed",
          "isValid",
          "isWrapperFor",
          "nativeSQL");

  /**
   * @param getter for an answer that the application has got, which is set only where it differs
   */
  @SuppressWarnings("ArrayRecordComponent") // Entries are never compared.
  private record Entry(Method method, @Nullable Object[] arguments, @Nullable Method getter) {}

  private final Session session;
  private final boolean startsInAutoCommit;
  private final List<Entry> entries = new ArrayList<>(0);

  /** What has been changed on the present connection, and how to undo it. */
  private final List<SqlConsumer<Connection>> resets = new ArrayList<>(0);

  private boolean borrowedInAutoCommit;
  private boolean changedContext;

  ConnectionLog(Session session) {
    this.session = session;
    this.startsInAutoCommit = session.isInAutoCommit();
    this.borrowedInAutoCommit = startsInAutoCommit;
  }

  boolean accepts(Method method) {
    String name = method.getName();
    Class<?>[] parameters = method.getParameterTypes();
    if (parameters.length == 1
        && (parameters[0] == Properties.class || parameters[0] == Savepoint.class)) {
      return false;
    }
    return WITHOUT_EFFECT.contains(name)
        || (entries.size() < MAX_CALLS
            && (GETTERS.containsKey(name)
                || SETTERS.containsKey(name)
                || OTHER_REPEATED.contains(name)));
  }

  /** Only for a call that it {@linkplain #accepts accepts}. */
  @Nullable Object callAndRecord(Connection connection, Method method, @Nullable Object[] arguments)
      throws SQLException {
    prepareReset(connection, method, arguments);
    Object result = Reflection.invoke(connection, method, arguments);
    Method setter = SETTERS.get(method.getName());
    if (setter != null) {
      if (entries.stream().noneMatch(entry -> entry.method().equals(setter))) {
        entries.add(new Entry(setter, new @Nullable Object[] {result}, method));
      }
    } else if (!WITHOUT_EFFECT.contains(method.getName())) {
      entries.add(new Entry(method, arguments, null));
    }
    return result;
  }

  /**
   * @param tracked the same connection, as the session follows it
   */
  void repeatOn(Connection connection, Connection tracked) throws SQLException {
    resets.clear();
    borrowedInAutoCommit = connection.getAutoCommit();
    if (borrowedInAutoCommit != startsInAutoCommit) {
      // The switch must not commit what an earlier borrower has left open.
      if (!borrowedInAutoCommit) {
        tracked.rollback();
      }
      tracked.setAutoCommit(startsInAutoCommit);
    }
    for (Entry entry : entries) {
      Method getter = entry.getter();
      if (getter == null
          || !Objects.equals(
              entry.arguments()[0], Reflection.invoke(connection, getter, new Object[0]))) {
        prepareReset(connection, entry.method(), entry.arguments());
        Reflection.invoke(tracked, entry.method(), entry.arguments());
      }
    }
  }

  /** Leaves the connection as it was when it was borrowed. */
  void undoOn(Connection connection) throws SQLException {
    // Only a setting can have begun a transaction, as setSchema does on PostgreSQL.
    if (!entries.isEmpty() && !connection.getAutoCommit()) {
      connection.rollback();
      session.transactionEnded(false);
    }
    if (!resets.isEmpty()) {
      connection.setAutoCommit(true);
      for (SqlConsumer<Connection> reset : resets) {
        reset.accept(connection);
      }
    }
    if (connection.getAutoCommit() != borrowedInAutoCommit) {
      connection.setAutoCommit(borrowedInAutoCommit);
    }
    if (changedContext) {
      session.distrustContext();
    }
  }

  /** Some getters ask the server, so each physical connection is asked for a setting only once. */
  private void prepareReset(Connection connection, Method setter, @Nullable Object[] arguments) {
    String name = setter.getName();
    Method getter = GETTERS.get(name);
    PhysicalConnection physical = session.physical();
    if (getter == null || physical == null || name.equals("setAutoCommit")) {
      return;
    }
    changedContext |= CONTEXT_SETTERS.contains(name);
    // Client info is one setting for each of its names.
    @Nullable Object[] question = Arrays.copyOf(arguments, getter.getParameterCount());
    Object key = question.length == 0 ? name : Arrays.asList(question);
    SqlConsumer<Connection> reset = physical.settingResets().get(key);
    if (reset == null) {
      try {
        reset =
            name.equals("setSchema")
                ? physical.vendor().saveSchema(connection)
                : resetTo(
                    Reflection.invoke(connection, getter, question), setter, arguments, getter);
        if (physical.settingResets().size() < MAX_CALLS) {
          physical.settingResets().put(key, reset);
        }
      } catch (SQLException | RuntimeException | AbstractMethodError e) {
        reset =
            unused -> {
              throw new SQLException("The driver does not tell the former value for " + name, e);
            };
      }
    }
    resets.add(reset);
  }

  private static SqlConsumer<Connection> resetTo(
      @Nullable Object value, Method setter, @Nullable Object[] arguments, Method getter) {
    @Nullable Object[] original = arguments.clone();
    original[original.length - 1] = value;
    return connection -> {
      // A driver may ignore null, and keep the catalog that was set.
      if (value != null || getter.getParameterCount() > 0) {
        Reflection.invoke(connection, setter, original);
      } else if (Reflection.invoke(connection, getter, new Object[0]) != null) {
        throw new SQLException(setter.getName() + " cannot be undone");
      }
    };
  }

  private static Method method(String name, Class<?>... parameters) {
    return Reflection.method(Connection.class, name, parameters);
  }
}
