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
 * The registries of the databases that one rules source is used with. It holds them weakly, so it
 * counts their runs itself.
 */
public final class TableStatsRegistries {
  private final Cache<TableStatsRegistry, Boolean> tableStatsRegistries =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();
  private final Map<Outcome, Long> runs = new ConcurrentHashMap<>();

  private volatile @Nullable Fleet fleet;

  public void add(TableStatsRegistry tableStats) {
    if (tableStatsRegistries.asMap().putIfAbsent(tableStats, true) == null) {
      tableStats.reportRunsTo(this);
      if (fleet != null && tableStats.fleetSync.isShareable()) {
        tableStats.joinFleet();
      }
    }
  }

  /** Call it for each new member, before it joins and before a registry is added. */
  public void shareWith(Fleet member) {
    fleet = member;
    member.subscribe(
        FleetStatsSync.TOPIC,
        (sender, database) ->
            named(database).forEach(tableStats -> tableStats.fleetSync.exchangeNow()));
    member.addListener(
        new Fleet.Listener() {
          @Override
          public void joined() {
            all().forEach(tableStats -> tableStats.fleetSync.rejoined());
          }
        });
  }

  /**
   * The runs on the database that has this {@linkplain TableStatsRegistry#nameInFleet name}, oldest
   * first.
   */
  public List<AnalyzeRun> logOf(String database) {
    return named(database).flatMap(tableStats -> tableStats.log().stream()).toList();
  }

  public Collection<TableStatsRegistry> all() {
    return tableStatsRegistries.asMap().keySet();
  }

  public long runs(Outcome outcome) {
    return runs.getOrDefault(outcome, 0L);
  }

  @Nullable Fleet fleet() {
    return fleet;
  }

  private Stream<TableStatsRegistry> named(String database) {
    return all().stream().filter(tableStats -> tableStats.nameInFleet().equals(database));
  }

  void count(Outcome outcome) {
    runs.merge(outcome, 1L, Long::sum);
  }
}
