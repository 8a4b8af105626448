package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.util.SqlFunction;
import java.sql.SQLException;

/**
 * An object that the driver made for a connection or statement, and that is made anew for the next.
 */
final class Following<O, T> {
  private final SqlFunction<O, T> maker;
  private O owner;
  private T value;

  Following(O owner, T value, SqlFunction<O, T> maker) {
    this.owner = owner;
    this.value = value;
    this.maker = maker;
  }

  T on(O current) throws SQLException {
    if (current != owner) {
      value = maker.apply(current);
      owner = current;
    }
    return value;
  }
}
