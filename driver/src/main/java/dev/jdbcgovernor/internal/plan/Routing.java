package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.admission.BigQueries;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import org.jspecify.annotations.Nullable;

/**
 * Where a statement goes once its digest's record is taken into account.
 *
 * @param classified where the classifiers send it
 * @param bigQueries null unless the classifiers' queue looks for big queries
 * @param bigQueue null unless it sends them elsewhere
 */
record Routing(
    Match match,
    Match classified,
    @Nullable BigQueries bigQueries,
    @Nullable String bigQueue,
    boolean demoted) {
  static Routing of(Warehouse.Ruleset ruleset, Match classified, SqlFacts sql) {
    BigQueries bigQueries = ruleset.bigQueriesOf(classified.queue());
    String bigQueue = bigQueries == null ? null : ruleset.bigQueueOf(classified.queue());
    return bigQueries != null && bigQueue != null && bigQueries.isBig(sql.digest())
        ? new Routing(
            new Match(bigQueue, classified.classifier(), classified.rank()),
            classified,
            bigQueries,
            bigQueue,
            true)
        : new Routing(classified, classified, bigQueries, bigQueue, false);
  }

  Routing undemoted() {
    return new Routing(classified, classified, bigQueries, bigQueue, false);
  }

  boolean isCurrent(SqlFacts sql) {
    return bigQueries == null || bigQueue == null || bigQueries.isBig(sql.digest()) == demoted;
  }
}
