package dev.jdbcgovernor.internal.statistics;

import dev.jdbcgovernor.internal.parser.SqlFacts;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.rules.StatisticsRules;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What one shape of SQL means for statistics. Its tables are resolved in the background. */
public final class Usage {
  final SqlFacts facts;
  final SessionContext context;
  final StatisticsRules rules;
  final AtomicBoolean recorded = new AtomicBoolean();

  /** Committed changes that are not yet credited to a table. */
  final AtomicLong uncredited = new AtomicLong();

  volatile @Nullable List<TableActivity> written;

  private final Statistics statistics;

  Usage(Statistics statistics, SqlFacts facts, SessionContext context, StatisticsRules rules) {
    this.statistics = statistics;
    this.facts = facts;
    this.context = context;
    this.rules = rules;
  }

  public void executed() {
    if (!recorded.get() && recorded.compareAndSet(false, true)) {
      statistics.record(this);
    }
  }

  public void committed(long rows) {
    uncredited.addAndGet(rows);
    statistics.credit(this);
  }
}
