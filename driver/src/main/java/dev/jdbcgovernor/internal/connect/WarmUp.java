package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.plan.DigestTotals;
import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.FactsCache;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Loads the parser on another thread while the first connection reads its rules and opens, which
 * spares the first statement a tenth of a second.
 */
public final class WarmUp {
  private static final AtomicBoolean BEGUN = new AtomicBoolean();

  private WarmUp() {}

  public static void begin() {
    if (!BEGUN.getAndSet(true)) {
      Worker worker = Worker.forApplicationCode("jdbc-governor-warm-up");
      worker.schedule(WarmUp::load, Duration.ZERO);
      worker.stop();
    }
  }

  private static void load() {
    SqlFacts facts =
        FactsCache.shared(Dialect.STANDARD).of("SELECT a, b FROM t WHERE c = 1 AND d = ?");
    new DigestTotals(facts.digest(), "", "", 0).add(null, 0, 1, false, false, 0);
  }
}
