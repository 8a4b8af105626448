package dev.jdbcgovernor.internal.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.advice.QueuePolicy.Limits;
import dev.jdbcgovernor.internal.advice.QueuePolicy.Load;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueuePolicyTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "the burst fits,               200,   300,  8,   40,  4,  36,  3000",
    "nobody has waited,            200,   300,  6,    6,  3,   3,  1000",
    "a huge burst is cut,           60,    80, 10, 5000,  5, 100,  2000",
    "nobody waits over 30 s,      6000,  9000,  8,  200,  4,  20, 30000",
    "one long job may be awaited, 60000, 90000, 8,  200,  4,   4, 90000"
  })
  void theLimitsFollowTheMeasurements(
      String why, int p50, int p99, int peak, int demand, int limit, int size, long timeout) {
    assertThat(QueuePolicy.limitsFor(new Load(100, 0, p50, p99, peak, demand, 10, 100)))
        .contains(new Limits(limit, size, timeout));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "too few runs,               9,  0, 200, 8, 10, 100",
    "a tenth of it is quick,   100, 10, 200, 8, 10, 100",
    "it is quick,              100,  0,  20, 8, 10, 100",
    "the pool has room,        100,  0, 200, 8, 50, 100",
    "two at once are no flood, 100,  0, 200, 2,  2, 100",
    "a batch job runs alone,   100,  0, 200, 8, 10,   3"
  })
  void thereIsNoQueueWhen(
      String why, int runs, int quick, int p50, int peak, int poolSize, int others) {
    assertThat(QueuePolicy.limitsFor(new Load(runs, quick, p50, 300, peak, 40, poolSize, others)))
        .isEmpty();
  }
}
