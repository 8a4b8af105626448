package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.FleetView;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.plan.OwnSql;
import dev.jdbcgovernor.internal.runtime.MemberQueries;
import dev.jdbcgovernor.internal.runtime.Question;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.vendor.ViewEngine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rows of ours that SQL can select from.
 *
 * @param allRows gives every member's rows to an operator who has no connection. It is null unless
 *     the rows come from the members.
 */
record SystemView(
    List<ViewEngine.Column> columns,
    SqlFunction<Session, Rows> rows,
    @Nullable Function<MemberQueries, Rows> allRows) {

  /** The warnings say whose rows are missing. */
  record Rows(List<List<@Nullable Object>> values, List<String> warnings) {}

  /** The view of that name, which is one of {@link OwnSql#VIEWS}. */
  static SystemView named(String name) {
    return switch (name) {
      case "governor.predicate_columns" -> StatisticsViews.PREDICATE_COLUMNS;
      case "governor.analyze_log" -> StatisticsViews.ANALYZE_LOG;
      case "governor.connections" -> PoolViews.CONNECTIONS;
      case "governor.callers" -> PoolViews.CALLERS;
      case "governor.advice" -> PoolViews.ADVICE;
      case "governor.digests" -> QueueViews.DIGESTS;
      case "hologres.hg_query_queues" -> QueueViews.QUEUES;
      case "hologres.hg_classifiers" -> QueueViews.CLASSIFIERS;
      case "hologres.hg_query_log" -> QueueViews.QUERY_LOG;
      case "hologres.hg_stat_activity", "hg_stat_activity" -> QueueViews.ACTIVITY;
      default -> throw new IllegalArgumentException(name);
    };
  }

  /** Whether the asker may see the statements of that database user. */
  static boolean maySee(Session asker, String user) {
    return asker.dataSource().isAdmin() || asker.planner().context().user().equals(user);
  }

  static String decimal(double value) {
    return String.format(Locale.ROOT, "%.3f", value);
  }

  static <T> Builder<T> of(SqlFunction<Session, List<T>> items) {
    return new Builder<>(
        asker -> new FleetView<>(Map.of("", items.apply(asker)), List.of(), List.of()), null);
  }

  /**
   * The rows of every member, with a last column that names it.
   *
   * @param visible which of them an asker may see
   */
  static <T> Builder<T> ofMembers(
      Question<String, T> question,
      Function<Session, String> argument,
      Function<Session, Predicate<T>> visible) {
    return new Builder<>(
        asker -> {
          MemberQueries members = asker.dataSource().runtime().members();
          FleetView<T> all = members.ask(question, argument.apply(asker));
          Predicate<T> shown = visible.apply(asker);
          Map<String, List<T>> rows = new LinkedHashMap<>();
          all.byMember().forEach((who, own) -> rows.put(who, own.stream().filter(shown).toList()));
          return new FleetView<>(rows, all.silent(), all.warnings());
        },
        question);
  }

  /** Declares each column beside its value. */
  static final class Builder<T> {
    private final SqlFunction<Session, FleetView<T>> items;
    private final @Nullable Question<String, T> question;
    private final List<ViewEngine.Column> columns = new ArrayList<>();
    private final List<Function<T, @Nullable Object>> values = new ArrayList<>();

    private Builder(
        SqlFunction<Session, FleetView<T>> items, @Nullable Question<String, T> question) {
      this.question = question;
      this.items = items;
    }

    Builder<T> column(String name, ViewEngine.Type type, Function<T, @Nullable Object> value) {
      columns.add(new ViewEngine.Column(name, type));
      values.add(value);
      return this;
    }

    SystemView build() {
      if (question != null) {
        columns.add(new ViewEngine.Column("member", ViewEngine.Type.TEXT));
      }
      Question<String, T> asked = question;
      return new SystemView(
          List.copyOf(columns),
          session -> rows(items.apply(session)),
          asked == null ? null : members -> rows(members.ask(asked, "")));
    }

    private Rows rows(FleetView<T> view) {
      List<List<@Nullable Object>> rows = new ArrayList<>();
      view.byMember().forEach((member, own) -> own.forEach(item -> rows.add(row(member, item))));
      return new Rows(rows, view.warnings());
    }

    private List<@Nullable Object> row(String member, T item) {
      List<@Nullable Object> row = new ArrayList<>();
      values.forEach(value -> row.add(value.apply(item)));
      if (question != null) {
        row.add(member.isEmpty() ? null : member);
      }
      return row;
    }
  }
}
