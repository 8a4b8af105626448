package dev.jdbcgovernor.internal.replay;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Wrapper;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stands in for a connection that is not borrowed yet. */
public final class ConnectionRecorder {
  private static final int MAX_CALLS = 100;

  /** Each getter's setter. The answer is what was set, else the pool's default. */
  private static final Map<String, String> SETTERS =
      Map.of(
          "getAutoCommit", "setAutoCommit",
          "isReadOnly", "setReadOnly",
          "getTransactionIsolation", "setTransactionIsolation",
          "getHoldability", "setHoldability",
          "getNetworkTimeout", "setNetworkTimeout",
          "getCatalog", "setCatalog",
          "getSchema", "setSchema",
          "getClientInfo", "setClientInfo");

  private static final Set<String> ALWAYS_ACCEPTED =
      Set.of("setAutoCommit", "setReadOnly", "setCatalog", "setSchema");
  private static final Set<String> CHECKED_BY_VALUE =
      Set.of("setHoldability", "setTransactionIsolation");

  private final DeferredConnection link;
  private final Lender pool;
  private final Connection standIn;
  private final Recording recording = new Recording();
  private final Map<Object, @Nullable Object> settings = new HashMap<>();
  private final Map<String, @Nullable Object> told = new HashMap<>();
  private @Nullable DatabaseMetaData metaData;

  /** Something is recorded that the end of a transaction would keep or undo. */
  private boolean transactional;

  ConnectionRecorder(DeferredConnection link, Lender pool) {
    this.link = link;
    this.pool = pool;
    this.standIn = Reflection.proxy(Connection.class, this::handle);
  }

  /** The calls that a connection shows it accepts, without their being made. */
  public static Set<Object> evidentlyAccepted(Connection connection) {
    Set<Object> calls = new HashSet<>();
    try {
      for (int level = 1; level <= Connection.TRANSACTION_SERIALIZABLE; level *= 2) {
        if (connection.getMetaData().supportsTransactionIsolationLevel(level)) {
          calls.add(List.of("setTransactionIsolation", level));
        }
      }
      if (connection.getClientInfo(SessionContext.APPLICATION_NAME) != null) {
        calls.add(List.of("setClientInfo", SessionContext.APPLICATION_NAME));
      }
    } catch (SQLException | RuntimeException unsupported) {
      // Those calls are then tried when the application first makes them.
    }
    return calls;
  }

  Connection standIn() {
    return standIn;
  }

  void replayOn(Connection connection) throws SQLException {
    // In a pool that resets nothing, this connection may not be what the application was told.
    if (told.get("getAutoCommit") instanceof Boolean autoCommit
        && autoCommit != connection.getAutoCommit()) {
      if (autoCommit) {
        connection.rollback();
      }
      connection.setAutoCommit(autoCommit);
    }
    if (told.get("isReadOnly") instanceof Boolean readOnly && readOnly != connection.isReadOnly()) {
      connection.setReadOnly(readOnly);
    }
    recording.replayOn(connection, standIn -> standIn.real());
  }

  private @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException {
    String name = method.getName();
    if (link.isClosed()
        && !link.isBorrowed()
        && (name.equals("isClosed") || name.equals("isValid"))) {
      return name.equals("isClosed");
    }
    try {
      link.requireOpen();
      return link.isBorrowed() || recording.size() >= MAX_CALLS
          ? force(method, arguments)
          : answerOrRecord(method, arguments);
    } catch (SQLException e) {
      throw name.equals("setClientInfo") && !(e instanceof SQLClientInfoException)
          ? new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e)
          : e;
    }
  }

  private @Nullable Object answerOrRecord(Method method, @Nullable Object[] arguments)
      throws SQLException {
    String name = method.getName();
    return switch (name) {
      case "isClosed" -> false;
      case "getWarnings", "clearWarnings" -> null;
      case "isWrapperFor" -> pool.answer(method, arguments);
      case "getMetaData" -> metaData();
      case "createArrayOf" -> createArray(method, arguments);
      case "setSavepoint" ->
          isAutoCommit() ? force(method, arguments) : savepoint(method, arguments);
      case "commit", "rollback" -> endTransaction(method, arguments);
      case "beginRequest", "endRequest" -> {
        recording.put(method, method, arguments);
        yield null;
      }
      default -> {
        if (SETTERS.containsValue(name)) {
          yield set(method, arguments);
        }
        yield SETTERS.containsKey(name) ? get(method, arguments) : force(method, arguments);
      }
    };
  }

  private @Nullable Object get(Method getter, @Nullable Object[] arguments) throws SQLException {
    String name = getter.getName();
    Object key = keyOf(requireNonNull(SETTERS.get(name)), arguments);
    // Drivers ignore or rewrite a schema or catalog, and an earlier borrower may have left its own.
    boolean known =
        switch (name) {
          case "getCatalog", "getSchema" ->
              !pool.hasDiverged()
                  && !settings.containsKey("setCatalog")
                  && !settings.containsKey("setSchema");
          case "getClientInfo" -> settings.containsKey(key);
          default -> true;
        };
    if (!known) {
      return force(getter, arguments);
    }
    if (settings.containsKey(key)) {
      return settings.get(key);
    }
    Object usual = pool.answer(getter, arguments);
    told.put(name, usual);
    return usual;
  }

  private @Nullable Object set(Method setter, @Nullable Object[] arguments) throws SQLException {
    String name = setter.getName();
    Object value = arguments[arguments.length - 1];
    Object key = keyOf(name, arguments);
    Object variant = CHECKED_BY_VALUE.contains(name) ? Arrays.asList(name, value) : key;
    boolean changesPreparing =
        link.hasUnprepared() && name.matches("setCatalog|setSchema|setHoldability");
    if (changesPreparing
        || value == null
        || value instanceof Properties
        || (value instanceof Integer n && n < 0)) {
      return force(setter, arguments);
    }
    if (!ALWAYS_ACCEPTED.contains(name) && !pool.acceptedCalls().contains(variant)) {
      // Frameworks try these, and carry on where the driver refuses.
      force(setter, arguments);
      if (pool.acceptedCalls().size() < MAX_CALLS) {
        pool.acceptedCalls().add(variant);
      }
      return null;
    }
    if (transactional && name.equals("setAutoCommit")) {
      recording.seal(setter, arguments, null);
    } else {
      recording.put(key, setter, arguments);
    }
    settings.put(key, value);
    transactional |= name.equals("setSchema");
    return null;
  }

  private @Nullable Object endTransaction(Method method, @Nullable Object[] arguments)
      throws SQLException {
    if (arguments.length > 0 || isAutoCommit()) {
      return force(method, arguments);
    }
    if (transactional) {
      recording.seal(method, arguments, null);
    }
    return null;
  }

  private Savepoint savepoint(Method method, @Nullable Object[] arguments) {
    DeferredSavepoint savepoint = new DeferredSavepoint(link);
    recording.seal(method, arguments, savepoint::standFor);
    transactional = true;
    return savepoint;
  }

  private @Nullable Object createArray(Method method, @Nullable Object[] arguments)
      throws SQLException {
    DeferredArray array = DeferredArray.of(link, arguments);
    return array != null ? array : force(method, arguments);
  }

  private DatabaseMetaData metaData() {
    if (metaData == null) {
      metaData = Reflection.proxy(DatabaseMetaData.class, this::onMetaData);
    }
    return metaData;
  }

  private @Nullable Object onMetaData(Method method, @Nullable Object[] arguments)
      throws SQLException {
    Class<?> type = method.getReturnType();
    boolean constant =
        (type.isPrimitive() || type == String.class)
            && method.getDeclaringClass() != Wrapper.class
            && !method.getName().equals("isReadOnly");
    return constant && !link.isBorrowed()
        ? pool.answer(method, arguments)
        : Reflection.invoke(link.connect().getMetaData(), method, arguments);
  }

  private boolean isAutoCommit() throws SQLException {
    return standIn.getAutoCommit();
  }

  private @Nullable Object force(Method method, @Nullable Object[] arguments) throws SQLException {
    return Reflection.invoke(link.connect(), method, arguments);
  }

  /** Client info is one setting for each of its names. */
  private static Object keyOf(String setter, @Nullable Object[] arguments) {
    return setter.equals("setClientInfo") && arguments.length > 0
        ? Arrays.asList(setter, arguments[0])
        : setter;
  }
}
