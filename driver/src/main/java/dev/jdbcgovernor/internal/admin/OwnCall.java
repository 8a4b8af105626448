package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a statement of ours.
 *
 * @param prepared false for a plain statement, in which {@code ?} is no parameter
 * @param parameters by their index, from 1
 * @param timeoutSeconds the statement's query timeout; 0 for none
 * @param realConnection gives the connection below the governor, which the session then keeps
 * @param onCancel is given what the statement's {@code cancel()} should do meanwhile
 */
public record OwnCall(
    Session session,
    String sql,
    SqlFacts facts,
    boolean prepared,
    Map<Integer, Parameter> parameters,
    int timeoutSeconds,
    Connection connection,
    SqlSupplier<Connection> realConnection,
    Consumer<SqlRunnable> onCancel) {

  /** A value that the application has bound. */
  public interface Parameter {
    void bindTo(PreparedStatement statement, int index) throws SQLException;

    /** Null for SQL NULL. */
    default @Nullable Object value() {
      return null;
    }
  }

  Parameter parameter(int index) throws SQLException {
    Parameter parameter = parameters.get(index);
    if (parameter == null) {
      throw new SQLException("No value is bound to parameter " + index, "07001");
    }
    return parameter;
  }

  Duration limit(Duration withoutTimeout) {
    return timeoutSeconds > 0 ? Duration.ofSeconds(timeoutSeconds) : withoutTimeout;
  }

  @Override
  public String toString() {
    return facts.normalized();
  }
}
