package dev.jdbcgovernor.internal.analyze;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.statistics.Outcome;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The ledgers of the databases that one rules source has reached. It keeps none of them alive, so
 * it counts their runs itself.
 */
public final class Ledgers {
  private final Cache<Ledger, Boolean> ledgers =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
  private final Map<Outcome, Long> runs = new ConcurrentHashMap<>();

  public void add(Ledger ledger) {
    if (ledgers.asMap().putIfAbsent(ledger, true) == null) {
      ledger.reportRunsTo(this);
    }
  }

  public Collection<Ledger> all() {
    return ledgers.asMap().keySet();
  }

  public long runs(Outcome outcome) {
    return runs.getOrDefault(outcome, 0L);
  }

  void count(Outcome outcome) {
    runs.merge(outcome, 1L, Long::sum);
  }
}
