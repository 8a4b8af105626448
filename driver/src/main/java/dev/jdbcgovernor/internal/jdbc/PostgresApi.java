package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.util.Reflection;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;

/**
 * pgjdbc's own interface to a connection, with COPY governed. Loaded only where pgjdbc is.
 *
 * <p>Every COPY begins at {@code QueryExecutor.startCopy}, whether its manager came from {@code
 * getCopyAPI()} or from {@code new CopyManager(connection)}.
 */
final class PostgresApi {
  private final GovernedConnection connection;
  private final BaseConnection proxy;
  private final QueryExecutor executor;
  private @Nullable CopyManager copyManager;

  private PostgresApi(GovernedConnection connection) {
    this.connection = connection;
    this.proxy = Reflection.forwardingProxy(BaseConnection.class, this::onConnection);
    this.executor = Reflection.forwardingProxy(QueryExecutor.class, this::onExecutor);
  }

  static Object of(GovernedConnection connection) {
    return new PostgresApi(connection).proxy;
  }

  private @Nullable Object onConnection(Method method, @Nullable Object[] arguments)
      throws SQLException {
    if (method.getDeclaringClass().isAssignableFrom(Connection.class)) {
      return Reflection.invoke(connection, method, arguments);
    } else if (connection.hasSteppedAside()) {
      return Reflection.invoke(real(), method, arguments);
    }

    String name = method.getName();
    if (name.equals("getCopyAPI")) {
      if (copyManager == null) {
        copyManager = new CopyManager(proxy);
      }
      return copyManager;
    }
    if (name.equals("getQueryExecutor")) {
      return executor;
    }
    // The manager asks as it is made, and a COPY should be able to wait without a connection.
    if (name.equals("getEncoding")) {
      return connection.handle().make(real -> real.unwrap(BaseConnection.class).getEncoding());
    }
    if (name.equals("cancelQuery") && connection.session().cancelWaits()) {
      return null;
    }
    return connection.govern(Reflection.invoke(real(), method, arguments));
  }

  private @Nullable Object onExecutor(Method method, @Nullable Object[] arguments)
      throws SQLException {
    if (!method.getName().equals("startCopy")) {
      return Reflection.invoke(real().getQueryExecutor(), method, arguments);
    }
    connection.handle().beforeCall();
    return new CopyExecutor(connection, (String) arguments[0])
        .start(
            () ->
                Optional.ofNullable(
                    Reflection.invoke(real().getQueryExecutor(), method, arguments)));
  }

  private BaseConnection real() throws SQLException {
    return connection.pinned().unwrap(BaseConnection.class);
  }
}
