package dev.jdbcgovernor.internal.advice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.vendor.ColumnSample;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;

/** Samples 300 of the 100,000 pages of a table with ten million rows. */
class ColumnSampleTest {
  private static final int PAGES = 100_000;
  private static final int ROWS_PER_PAGE = 100;

  @Test
  void scatteredValuesAreScaledUp() {
    Random random = new Random(1);

    assertThat(rowsPerValue(row -> 1 + random.nextInt(10_000)))
        .isCloseTo(1000, Percentage.withPercentage(5));
  }

  @Test
  void valuesThatAreStoredSideBySideAreNot() {
    assertThat(rowsPerValue(row -> 1 + row / 5)).isEqualTo(5);
  }

  @Test
  void nullEqualsNothing() {
    assertThat(rowsPerValue(row -> row % 10 == 0 ? 1 + row : ColumnSample.NULL)).isEqualTo(1);
  }

  private static double rowsPerValue(LongUnaryOperator valueOfRow) {
    List<ColumnSample.Row> rows =
        new Random(2)
            .longs(0, PAGES)
            .distinct()
            .limit(300)
            .flatMap(page -> LongStream.range(page * ROWS_PER_PAGE, (page + 1) * ROWS_PER_PAGE))
            .mapToObj(
                row ->
                    new ColumnSample.Row(row / ROWS_PER_PAGE, List.of(valueOfRow.applyAsLong(row))))
            .toList();
    return new ColumnSample(List.of("a"), rows, Set.of(), PAGES * ROWS_PER_PAGE)
        .rowsPerValue(List.of("a"));
  }
}
