package dev.jdbcgovernor.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.Matrix;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SoakTest {
  @Test
  void aShortSoakLosesNoMoneyAndLeaksNothing() throws Exception {
    Soak.Result result = Soak.run(Duration.ofSeconds(Matrix.size(8, 20)), 1);

    assertThat(result.faults()).as(result.markdown()).isEmpty();
  }
}
