package dev.jdbcgovernor.internal.jdbc;

import org.jspecify.annotations.Nullable;

/** Recognises pgjdbc's types, where pgjdbc is in a class loader that ours can see. */
final class PostgresTypes {
  private static final @Nullable Class<?> ARRAY = load("org.postgresql.jdbc.PgArray");
  private static final @Nullable Class<?> CONNECTION = load("org.postgresql.PGConnection");
  private static final @Nullable Class<?> BASE_CONNECTION =
      load("org.postgresql.core.BaseConnection");

  private PostgresTypes() {}

  static boolean isArray(@Nullable Object value) {
    return value != null && value.getClass() == ARRAY;
  }

  static boolean isConnection(Object connection) {
    return CONNECTION != null && CONNECTION.isInstance(connection);
  }

  static boolean leadsToCopy(@Nullable Class<?> type) {
    return type != null && (type == CONNECTION || type == BASE_CONNECTION);
  }

  private static @Nullable Class<?> load(String name) {
    try {
      return Class.forName(name, false, PostgresTypes.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      return null;
    }
  }
}
