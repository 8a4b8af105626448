package dev.jdbcgovernor.internal.admin;

import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.DECIMAL;
import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.INTEGER;
import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.TEXT;

import dev.jdbcgovernor.AdviceSnapshot;
import dev.jdbcgovernor.CallerSnapshot;
import dev.jdbcgovernor.ConnectionSnapshot;

/** Who holds the wrapped pools, and what would help, as views. */
final class PoolViews {
  static final SystemView CONNECTIONS =
      SystemView.ofMembers(
              Questions.CONNECTIONS,
              asker -> "",
              asker -> row -> row.user() == null || SystemView.maySee(asker, row.user()))
          .column("id", INTEGER, ConnectionSnapshot::id)
          .column("pool", TEXT, ConnectionSnapshot::pool)
          .column("caller", TEXT, ConnectionSnapshot::caller)
          .column("thread_name", TEXT, ConnectionSnapshot::threadName)
          .column("state", TEXT, ConnectionSnapshot::state)
          .column("held_ms", INTEGER, ConnectionSnapshot::heldMs)
          .column("waited_ms", INTEGER, ConnectionSnapshot::waitedMs)
          .column("usename", TEXT, ConnectionSnapshot::user)
          .column("digest", TEXT, ConnectionSnapshot::digest)
          .column("query", TEXT, ConnectionSnapshot::query)
          .build();

  static final SystemView CALLERS =
      SystemView.ofMembers(Questions.CALLERS, asker -> "", asker -> row -> true)
          .column("pool", TEXT, CallerSnapshot::pool)
          .column("caller", TEXT, CallerSnapshot::caller)
          .column("borrows", INTEGER, CallerSnapshot::borrows)
          .column("holding", INTEGER, CallerSnapshot::holding)
          .column("waiting", INTEGER, CallerSnapshot::waiting)
          .column("total_held_ms", DECIMAL, row -> SystemView.decimal(row.totalHeldMs()))
          .column("p50_ms", DECIMAL, row -> SystemView.decimal(row.p50Ms()))
          .column("p99_ms", DECIMAL, row -> SystemView.decimal(row.p99Ms()))
          .column(
              "statements_per_borrow",
              DECIMAL,
              row -> SystemView.decimal(row.statementsPerBorrow()))
          .column("heavy", TEXT, row -> String.valueOf(row.heavy()))
          .build();

  static final SystemView ADVICE =
      SystemView.ofMembers(
              Questions.ADVICE,
              asker ->
                  asker.dataSource().isAdmin()
                      ? ""
                      : Questions.onlyFor(asker.planner().context().user()),
              asker -> row -> true)
          .column("kind", TEXT, AdviceSnapshot::kind)
          .column("subject", TEXT, AdviceSnapshot::subject)
          .column("evidence", TEXT, AdviceSnapshot::evidence)
          .column("action", TEXT, AdviceSnapshot::action)
          .build();

  private PoolViews() {}
}
