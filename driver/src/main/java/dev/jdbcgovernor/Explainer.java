package dev.jdbcgovernor;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.plan.Explanations;
import dev.jdbcgovernor.internal.plan.Planner;
import dev.jdbcgovernor.internal.sql.SqlScript;
import dev.jdbcgovernor.internal.vendor.AbsentDatabase;
import dev.jdbcgovernor.rules.Rules;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which queue a statement gets, and why, without running it.
 *
 * <pre>{@code
 * Explainer explainer = Explainer.offline(rules).user("ann").build();
 * String queue = explainer.explain("SELECT * FROM orders").queue();
 * }</pre>
 */
public final class Explainer {
  /** The SQL that an explainer without a database reads. */
  public enum Dialect {
    /** PostgreSQL. */
    POSTGRESQL,
    /** MariaDB or MySQL. */
    MARIADB,
    /** H2. */
    H2,
    /** Any other database. */
    OTHER
  }

  private final Planner planner;

  private Explainer(Planner planner) {
    this.planner = planner;
  }

  /**
   * Explains as a connection would classify at present: with its rules, user and search path, and
   * the database's catalog.
   *
   * @param connection a governed connection, which must stay open while the explainer is used
   * @return the explainer
   * @throws SQLException if the connection is not governed
   */
  public static Explainer of(Connection connection) throws SQLException {
    if (!connection.isWrapperFor(GovernedConnection.class)) {
      throw new SQLException("The connection is not governed");
    }
    return new Explainer(connection.unwrap(GovernedConnection.class).planner());
  }

  /**
   * Explains without a database. Names then count as written: the tables behind a view, and the
   * parents of a partition, are not seen.
   *
   * @param rules the rules to try
   * @return a builder for the session to assume
   */
  public static Builder offline(Rules rules) {
    return new Builder(rules);
  }

  /**
   * Explains one string, which takes one slot however many statements it holds.
   *
   * @param sql as the application would send it
   * @return its explanation
   */
  public StatementExplanation explain(String sql) {
    return Explanations.of(planner, sql, 1);
  }

  /**
   * Explains each statement of a script, as if it were sent by itself on a new session.
   *
   * @param script statements, separated by semicolons
   * @return one explanation for each
   */
  public List<StatementExplanation> explainEach(String script) {
    return SqlScript.split(script, planner.context().dialect()).stream()
        .map(piece -> Explanations.of(planner, piece.sql(), piece.line()))
        .toList();
  }

  /** The session that an explainer without a database assumes. */
  public static final class Builder {
    private final Rules rules;
    private String warehouse = Rules.DEFAULT_WAREHOUSE;
    private Dialect dialect = Dialect.POSTGRESQL;
    private String user = "";
    private String database = "";
    private @Nullable String schema;
    private String applicationName = "";

    private Builder(Rules rules) {
      this.rules = requireNonNull(rules, "rules");
    }

    /** Sets the warehouse. Default: {@code init_warehouse}. */
    public Builder warehouse(String name) {
      warehouse = requireNonNull(name);
      return this;
    }

    /** Sets how text is read, and how names fold. Default: PostgreSQL. */
    public Builder dialect(Dialect value) {
      dialect = requireNonNull(value);
      return this;
    }

    /** Sets the database user. Default: none, which no {@code user_name} matches. */
    public Builder user(String name) {
      user = requireNonNull(name);
      return this;
    }

    /** Sets the database. Default: none, which no {@code db_name} matches, and any table's does. */
    public Builder database(String name) {
      database = requireNonNull(name);
      return this;
    }

    /** Sets the schema of tables that name none. Default: the dialect's, such as {@code public}. */
    public Builder schema(String name) {
      schema = requireNonNull(name);
      return this;
    }

    /** Sets the application name. Default: none. */
    public Builder applicationName(String name) {
      applicationName = requireNonNull(name);
      return this;
    }

    /**
     * Makes the explainer.
     *
     * @return one that any thread may use
     * @throws IllegalArgumentException if the rules lack the warehouse
     */
    public Explainer build() {
      var absent = new AbsentDatabase(dialect);
      return new Explainer(
          Explanations.offline(
              rules,
              warehouse,
              absent,
              absent.session(user, database, schema).withApplicationName(applicationName)));
    }
  }
}
