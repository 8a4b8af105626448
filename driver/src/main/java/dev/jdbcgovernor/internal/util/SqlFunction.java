package dev.jdbcgovernor.internal.util;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A function that talks to a database. */
@FunctionalInterface
public interface SqlFunction<A, R extends @Nullable Object> {
  R apply(A argument) throws SQLException;
}
