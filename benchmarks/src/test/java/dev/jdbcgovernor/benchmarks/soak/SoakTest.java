package dev.jdbcgovernor.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.WholeMatrixOnly;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SoakTest {
  @Test
  @WholeMatrixOnly
  void aShortSoakLosesNoMoneyAndLeaksNothing() throws Exception {
    Soak.Result result = Soak.run(Duration.ofSeconds(20), 1);

    assertThat(result.faults()).as(result.markdown()).isEmpty();
  }
}
