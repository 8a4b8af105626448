package dev.jdbcgovernor.internal.util;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A call that talks to a database. */
@FunctionalInterface
public interface SqlSupplier<R extends @Nullable Object> {
  R get() throws SQLException;
}
