package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.execution.Migrations;
import dev.jdbcgovernor.internal.util.Reflection;
import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** Database metadata that leads back to the governed connection. It is not hot, so a proxy does. */
final class GovernedMetaData {
  private final GovernedConnection connection;
  private final DatabaseMetaData inner;
  private final DatabaseMetaData proxy;

  GovernedMetaData(GovernedConnection connection, DatabaseMetaData inner) {
    this.connection = connection;
    this.inner = inner;
    this.proxy = Reflection.proxy(DatabaseMetaData.class, this::handle);
  }

  DatabaseMetaData proxy() {
    return proxy;
  }

  boolean wraps(DatabaseMetaData metaData) {
    return inner == metaData;
  }

  private @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException {
    if (method.getName().equals("getConnection")) {
      return connection;
    }
    if (method.getName().equals("getDatabaseProductName")) {
      Migrations.databaseProductAsked();
    }
    if (method.getDeclaringClass() == Wrapper.class
        && Wrappers.isInstance((Class<?>) arguments[0], proxy)) {
      return method.getName().equals("unwrap") ? proxy : true;
    }
    return connection.governIfCursor(Reflection.invoke(inner, method, arguments));
  }
}
