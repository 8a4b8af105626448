package dev.jdbcgovernor.internal.replay;

import dev.jdbcgovernor.internal.util.SqlRunnable;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A statement that does not exist yet. */
public interface Deferred<S extends Statement> {
  /** Records what it can, and for any other call has the real statement made. */
  S standIn();

  /** Names what must happen in such a call. It is to end by calling {@link #makeOn}. */
  void whenForced(SqlRunnable force);

  /** Makes the real statement, as the recorded calls leave it. */
  S makeOn(Connection connection) throws SQLException;
}
