package dev.jdbcgovernor.internal.connect;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a pool's connections, their metadata and their new statements answer to getters. */
final class KnownAnswers {
  private static final int MAX_ANSWERS = 2000;

  /** What frameworks ask before their first statement. */
  private static final Map<Class<?>, Pattern> USUAL =
      Map.of(
          Connection.class,
          Pattern.compile(
              "getAutoCommit|isReadOnly|get(TransactionIsolation|Holdability|NetworkTimeout|Catalog|Schema)"),
          DatabaseMetaData.class,
          Pattern.compile(
              "get(URL|UserName|(Driver|Database|JDBC)(Product|Major|Minor)?(Name|Version))"
                  + "|supports(BatchUpdates|Savepoints|GetGeneratedKeys|NamedParameters|Transactions)"),
          Statement.class,
          Pattern.compile("get(QueryTimeout|MaxRows|FetchSize)"));

  private final Cache<List<Object>, Optional<Object>> answers =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_ANSWERS).build();

  /** A question that is new borrows a connection for as long as it takes. */
  @Nullable Object get(Method getter, @Nullable Object[] arguments, Vendor vendor, PoolAccess pool)
      throws SQLException {
    Optional<Object> answer = answers.getIfPresent(keyOf(getter, arguments));
    if (answer != null) {
      return answer.orElse(null);
    }
    try (Connection connection = pool.borrow()) {
      return learn(getter, arguments, vendor, connection);
    }
  }

  void learnUsualOnes(Vendor vendor, Connection connection) {
    USUAL.forEach(
        (type, names) -> {
          for (Method getter : type.getMethods()) {
            if (names.matcher(getter.getName()).matches()) {
              try {
                learn(getter, new Object[0], vendor, connection);
              } catch (SQLException | RuntimeException | AbstractMethodError unsupported) {
                // The application gets the same error, should it ask.
              }
            }
          }
        });
  }

  private @Nullable Object learn(
      Method getter, @Nullable Object[] arguments, Vendor vendor, Connection connection)
      throws SQLException {
    Optional<Object> answer =
        vendor.quietly(connection, real -> Optional.ofNullable(ask(real, getter, arguments)));
    answers.put(keyOf(getter, arguments), answer);
    return answer.orElse(null);
  }

  private static @Nullable Object ask(
      Connection connection, Method getter, @Nullable Object[] arguments) throws SQLException {
    if (getter.getDeclaringClass() == Statement.class) {
      try (Statement statement = connection.createStatement()) {
        return Reflection.invoke(statement, getter, arguments);
      }
    }
    boolean ofMetaData = getter.getDeclaringClass() == DatabaseMetaData.class;
    return Reflection.invoke(ofMetaData ? connection.getMetaData() : connection, getter, arguments);
  }

  private static List<Object> keyOf(Method getter, @Nullable Object[] arguments) {
    return List.of(getter, Arrays.asList(arguments));
  }
}
