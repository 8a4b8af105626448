package dev.jdbcgovernor.benchmarks.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifeCycleTest {
  /** These cycles read over twice as many pages if small tables are analyzed. */
  @ParameterizedTest
  @ValueSource(ints = {16, 22, 23, 24})
  void theGovernedSideReadsAtMostTwiceAsManyPages(int seed) throws Exception {
    LifeCycleRun.Result result = LifeCycleRun.play(seed);

    assertThat(result.barePages()).isPositive();
    assertThat(result.isWithinBound()).as(result.toString()).isTrue();
  }
}
