package dev.jdbcgovernor.internal.analyze;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.fleet.Fleet;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import dev.jdbcgovernor.internal.statistics.Outcome;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ledgers of the databases that one rules source has reached. It keeps none of them alive, so
 * it counts their runs itself.
 */
public final class Ledgers {
  private final Cache<Ledger, Boolean> ledgers =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
  private final Map<Outcome, Long> runs = new ConcurrentHashMap<>();

  private volatile @Nullable Fleet fleet;

  public void add(Ledger ledger) {
    if (ledgers.asMap().putIfAbsent(ledger, true) == null) {
      ledger.reportRunsTo(this);
      if (fleet != null && ledger.shared.isShareable()) {
        ledger.joinFleet();
      }
    }
  }

  /** Call it for each new member, before it joins and before a ledger is added. */
  public void shareWith(Fleet member) {
    fleet = member;
    member.subscribe(
        FleetLedger.TOPIC,
        (sender, database) -> named(database).forEach(ledger -> ledger.shared.exchangeNow()));
    member.addListener(
        new Fleet.Listener() {
          @Override
          public void joined() {
            all().forEach(ledger -> ledger.shared.rejoined());
          }
        });
  }

  /** The runs on the database that has this {@linkplain Ledger#nameInFleet name}, oldest first. */
  public List<AnalyzeRun> logOf(String database) {
    return named(database).flatMap(ledger -> ledger.log().stream()).toList();
  }

  public Collection<Ledger> all() {
    return ledgers.asMap().keySet();
  }

  public long runs(Outcome outcome) {
    return runs.getOrDefault(outcome, 0L);
  }

  @Nullable Fleet fleet() {
    return fleet;
  }

  private Stream<Ledger> named(String database) {
    return all().stream().filter(ledger -> ledger.nameInFleet().equals(database));
  }

  void count(Outcome outcome) {
    runs.merge(outcome, 1L, Long::sum);
  }
}
