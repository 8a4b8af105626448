package dev.jdbcgovernor.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jdbcgovernor.Mode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WireTest {
  public record Older(String name, String note, List<Long> ids) {}

  public record Newer(
      String name,
      String note,
      List<Long> ids,
      int count,
      Map<String, Long> byKind,
      List<String> more) {}

  public record Nested(Older inner, Mode mode, Duration took, double ratio, boolean done) {}

  @Test
  void aRecordComesBackEqual() {
    var sent =
        new Nested(
            new Older("a b\n\u00e9\ud83d\ude00", null, List.of(Long.MIN_VALUE)),
            Mode.OBSERVE,
            Duration.ofNanos(1),
            Double.NaN,
            true);

    assertThat(roundTrip(sent, Nested.class)).isEqualTo(sent);
  }

  @Test
  void releasesWithMoreOrFewerComponentsUnderstandEachOther() {
    var older = new Older("a", "", List.of(1L));

    assertThat(roundTrip(older, Newer.class))
        .isEqualTo(new Newer("a", "", List.of(1L), 0, Map.of(), List.of()));
    assertThat(
            roundTrip(
                new Newer("a", "", List.of(1L), 7, Map.of("x", 1L), List.of("y")), Older.class))
        .isEqualTo(older);
  }

  @Test
  void whatIsCutShortOrNestedTooDeepIsRefused() {
    String packed = Wire.pack(List.of("some", "words", "to", "cut"));
    Object deep = "x";
    for (int i = 0; i < 100; i++) {
      deep = List.of(deep);
    }

    for (String bad : List.of("", "-", packed.substring(0, 12), Wire.pack(deep))) {
      assertThatIllegalArgumentException().isThrownBy(() -> Wire.unpack(bad));
    }
  }

  private static <T> T roundTrip(Object value, Class<T> type) {
    return PlainData.as(type, Wire.unpack(Wire.pack(PlainData.of(value))));
  }
}
