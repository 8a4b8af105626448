package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.vendor.ViewEngine;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** SQL that is put together from the application's text and ours, with the values of both. */
final class SqlTemplate {
  private final StringBuilder sql = new StringBuilder();
  private final List<OwnCall.Parameter> parameters = new ArrayList<>();

  SqlTemplate text(String text) {
    sql.append(text);
    return this;
  }

  SqlTemplate parameter(OwnCall.Parameter parameter) {
    parameters.add(parameter);
    return text("?");
  }

  SqlTemplate append(ViewEngine.Bound bound) {
    for (Object value : bound.values()) {
      parameters.add((statement, index) -> statement.setObject(index, value));
    }
    return text(bound.sql());
  }

  SqlTemplate append(SqlTemplate other) {
    parameters.addAll(other.parameters);
    return text(other.sql.toString());
  }

  <T> T query(
      Connection connection, SqlConsumer<Statement> beforeExecuting, SqlFunction<ResultSet, T> read)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql.toString())) {
      for (int i = 0; i < parameters.size(); i++) {
        parameters.get(i).bindTo(statement, i + 1);
      }
      beforeExecuting.accept(statement);
      try (ResultSet rows = statement.executeQuery()) {
        return read.apply(rows);
      }
    }
  }
}
