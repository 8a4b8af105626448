package dev.jdbcgovernor.internal.commands;

import dev.jdbcgovernor.internal.plan.OwnSql;
import dev.jdbcgovernor.internal.session.Session;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.vendor.ViewEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows of ours that SQL can select from. */
record SystemView(
    List<ViewEngine.Column> columns, SqlFunction<Session, List<List<@Nullable Object>>> rows) {

  /** The view of that name, which is one of {@link OwnSql#VIEWS}. */
  static SystemView named(String name) {
    return switch (name) {
      case "governor.predicate_columns" -> StatisticsViews.PREDICATE_COLUMNS;
      case "governor.analyze_log" -> StatisticsViews.ANALYZE_LOG;
      case "governor.digests" -> QueueViews.DIGESTS;
      case "hologres.hg_query_queues" -> QueueViews.QUEUES;
      case "hologres.hg_classifiers" -> QueueViews.CLASSIFIERS;
      case "hologres.hg_query_log" -> QueueViews.QUERY_LOG;
      case "hologres.hg_stat_activity", "hg_stat_activity" -> QueueViews.ACTIVITY;
      default -> throw new IllegalArgumentException(name);
    };
  }

  static <T> Builder<T> of(SqlFunction<Session, List<T>> items) {
    return new Builder<>(items);
  }

  /** Declares each column beside its value. */
  static final class Builder<T> {
    private final SqlFunction<Session, List<T>> items;
    private final List<ViewEngine.Column> columns = new ArrayList<>();
    private final List<Function<T, @Nullable Object>> values = new ArrayList<>();

    private Builder(SqlFunction<Session, List<T>> items) {
      this.items = items;
    }

    Builder<T> column(String name, ViewEngine.Type type, Function<T, @Nullable Object> value) {
      columns.add(new ViewEngine.Column(name, type));
      values.add(value);
      return this;
    }

    SystemView build() {
      return new SystemView(
          List.copyOf(columns), session -> items.apply(session).stream().map(this::row).toList());
    }

    private List<@Nullable Object> row(T item) {
      List<@Nullable Object> row = new ArrayList<>();
      values.forEach(value -> row.add(value.apply(item)));
      return row;
    }
  }
}
