package dev.jdbcgovernor.benchmarks.overhead;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.benchmarks.Samples;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.BiConsumer;
import javax.sql.DataSource;

/**
 * Borrow, statement and return in one plain loop. All sides share its call sites, as the pools of
 * an application do, so the JIT can specialise for none of them.
 */
public final class BorrowLoopRun implements LoadRun {
  private static final int TURN = 20_000;
  private static final int WARM_UP_ROUNDS = 40;

  private static final String CONDITIONS =
      """
      One loop in one JVM borrows from HikariCP, runs a prepared key lookup on H2, and returns the connection.
      The sides take turns of %d borrows. Figures are medians of %d rounds, in nanoseconds.
      """;

  private final int rounds;
  private long keys;

  public BorrowLoopRun(Options options) {
    rounds = options.number("rounds", 100, 1);
  }

  @Override
  public String measure() throws Exception {
    Target h2 = Target.NONE.orEmbedded(Target.Kind.H2);
    DataSource bare = Contender.BARE.open(h2, true, Shop.noRules());
    DataSource p6spy = Contender.P6SPY.open(h2, true, Shop.noRules());
    DataSource governor = Contender.GOVERNOR.open(h2, true, Shop.noRules());
    DataSource withRules =
        Contender.GOVERNOR.open(h2, true, Shop.rules(Duel.CLASSIFIERS, Duel.ROOMY_LIMIT));
    Samples baseline = new Samples();
    Samples byGovernorWithRules = new Samples();
    Samples byP6spy = new Samples();
    Samples byGovernor = new Samples();
    Samples byGovernorInRoute = new Samples();
    for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
      double alone = time(bare);
      double withP6spy = time(p6spy);
      double governed = time(governor);
      double underRules = time(withRules);
      Governor.Scope route = Governor.tag("route", "/customers/{id}");
      double inRoute = time(governor);
      route.close();
      if (round >= 0) {
        baseline.add(alone);
        byP6spy.add(withP6spy - alone);
        byGovernor.add(governed - alone);
        byGovernorInRoute.add(inRoute - alone);
        byGovernorWithRules.add(underRules - alone);
      }
    }
    governor.unwrap(GovernedDataSource.class).close();
    withRules.unwrap(GovernedDataSource.class).close();
    MarkdownTable table = new MarkdownTable(1, "Wrapper", "Baseline", "Added", "Of p6spy's");
    BiConsumer<String, Samples> row =
        (name, added) ->
            table.row(
                name,
                decimal(baseline.median(), 0),
                decimal(added.median(), 0),
                decimal(added.median() / byP6spy.median(), 2));
    row.accept("p6spy", byP6spy);
    row.accept("Governor, no rules", byGovernor);
    row.accept("The same, with the tag `route`", byGovernorInRoute);
    row.accept("Governor, in a queue with a limit", byGovernorWithRules);
    return table + "\n" + CONDITIONS.formatted(TURN, rounds);
  }

  private double time(DataSource source) throws SQLException {
    long start = System.nanoTime();
    for (int i = 0; i < TURN; i++) {
      lookUp(source);
    }
    return (double) (System.nanoTime() - start) / TURN;
  }

  private void lookUp(DataSource source) throws SQLException {
    try (Connection connection = source.getConnection();
        PreparedStatement statement = connection.prepareStatement(Shop.LOOKUP)) {
      statement.setInt(1, (int) (keys++ & 511));
      try (ResultSet rows = statement.executeQuery()) {
        Conditions.require(rows.next(), "a key was not found");
      }
    }
  }
}
