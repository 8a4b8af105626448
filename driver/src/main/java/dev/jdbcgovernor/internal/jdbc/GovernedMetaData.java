package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.execution.Migrations;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/**
 * Database metadata that leads back to the governed connection. It is not hot, so a proxy will do.
 */
final class GovernedMetaData {
  private final GovernedConnection connection;
  private final DatabaseMetaData first;
  private final SqlSupplier<DatabaseMetaData> current;
  private final DatabaseMetaData proxy =
      Reflection.forwardingProxy(DatabaseMetaData.class, this::handle);

  /**
   * @param current the metadata of the real connection, which a wait may exchange
   */
  GovernedMetaData(
      GovernedConnection connection,
      DatabaseMetaData first,
      SqlSupplier<DatabaseMetaData> current) {
    this.connection = connection;
    this.first = first;
    this.current = current;
  }

  DatabaseMetaData proxy() {
    return proxy;
  }

  boolean wraps(DatabaseMetaData metaData) {
    return first == metaData;
  }

  private @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException {
    String name = method.getName();
    if (name.equals("getConnection")) {
      return connection;
    }
    if (name.equals("toString")) {
      return first.toString();
    }
    if (name.equals("getDatabaseProductName")) {
      Migrations.databaseProductAsked();
    }
    if (method.getDeclaringClass() == Wrapper.class
        && Wrappers.isInstance((Class<?>) arguments[0], proxy)) {
      return name.equals("unwrap") ? proxy : true;
    }
    if (method.getReturnType() == ResultSet.class || name.equals("unwrap")) {
      connection.pinned();
    }
    return connection.govern(Reflection.invoke(current.get(), method, arguments));
  }
}
