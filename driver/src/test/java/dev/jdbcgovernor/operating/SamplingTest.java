package dev.jdbcgovernor.operating;

import static dev.jdbcgovernor.testing.Engine.H2;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.internal.plan.TimingSampler;
import dev.jdbcgovernor.support.Actor;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Pending;
import dev.jdbcgovernor.support.Stage;
import dev.jdbcgovernor.support.Staged;
import dev.jdbcgovernor.testing.Poll;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** What is counted and logged of a digest so frequent that most of its executions go untimed. */
class SamplingTest {
  private static final String SQL = "SELECT CASE WHEN ? THEN hold_on() END FROM items WHERE id = 1";

  @Staged(on = H2)
  void countsStayExactAndASlowExecutionIsSeenAndLogged(Stage stage) throws Exception {
    Operator operator = Operator.withLimits(stage, "max_concurrency: 4");
    Actor actor = stage.actor();
    long calls = actor.call(SamplingTest::runUntilSampled);
    stage.shop.barrier().shut();

    Pending<Long> slow =
        actor.start(own -> runUntilSampled(own) + run(own.prepareStatement(SQL), true));
    Poll.until(
        "a slow statement",
        () -> operator.governor().getActivity(),
        all -> all.size() == 1 && all.get(0).durationMs() > 250);
    stage.shop.barrier().open();
    calls += slow.get();

    assertThat(operator.governor().getQueryLog())
        .last()
        .matches(entry -> entry.durationMs() >= 150);
    assertThat(operator.governor().getQueues())
        .filteredOn(queue -> queue.name().equals(Stage.WORK))
        .extracting(QueueSnapshot::executions)
        .containsExactly(calls);
    DigestSnapshot digest = operator.governor().getDigests().get(0);
    assertThat(digest.calls()).isEqualTo(calls);
    assertThat(digest.p50Ms()).isLessThan(25);
  }

  private static long runUntilSampled(Connection connection) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(SQL);
    long calls = 0;
    for (int sinceTicking = 0; sinceTicking < 2000; calls++) {
      run(statement, false);
      // Only a clock that ticks can show an earlier time than the exact one just before it.
      sinceTicking += System.nanoTime() > TimingSampler.now() ? 1 : 0;
    }
    return calls;
  }

  private static long run(PreparedStatement statement, boolean hold) throws SQLException {
    statement.setBoolean(1, hold);
    statement.executeQuery().close();
    return 1;
  }
}
