package dev.jdbcgovernor.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jdbcgovernor.Mode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonCodecTest {
  private static final JsonCodec CODEC = JsonCodec.INSTANCE;

  public record Older(String name, String note, List<Long> ids) {}

  public record Newer(
      String name,
      String note,
      List<Long> ids,
      int count,
      Map<String, Long> byKind,
      List<String> more) {}

  public record Timed(Instant at) {}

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
    String packed = CODEC.encode(List.of("some", "words", "to", "cut"));
    Object deep = "x";
    for (int i = 0; i < 100; i++) {
      deep = List.of(deep);
    }

    for (String bad : List.of("", "-", packed.substring(0, 12), CODEC.encode(deep))) {
      assertThatIllegalArgumentException().isThrownBy(() -> CODEC.decodeList(bad, Object.class));
    }
  }

  @Test
  void missingRecordsAndTimesAreEmpty() {
    assertThat(CODEC.decode(json("{'mode':'OBSERVE'}"), Nested.class))
        .isEqualTo(new Nested(new Older("", "", List.of()), Mode.OBSERVE, Duration.ZERO, 0, false));
    assertThat(CODEC.decode(json("{}"), Timed.class)).isEqualTo(new Timed(Instant.EPOCH));
    var now = new Timed(Instant.now());
    assertThat(roundTrip(now, Timed.class)).isEqualTo(now);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'mode':'secret'}",
        "{}",
        "{'mode':'OFF','ratio':'secret'}",
        "{mode:OFF}",
        "[]",
        "null",
        ""
      })
  void whatDoesNotFitTheTypeIsRefusedWithoutItsValues(String bad) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CODEC.decode(json(bad), Nested.class))
        .withMessage("A malformed message")
        .withNoCause();
  }

  @Test
  void deepNestingIsRefusedInAnUnknownComponentToo() {
    String deep = json("{'later':" + "[".repeat(100) + "]".repeat(100) + "}");

    assertThatIllegalArgumentException().isThrownBy(() -> CODEC.decode(deep, Older.class));
  }

  @Test
  void whatIsTooLargeIsNeitherWrittenNorRead() {
    String large = "x".repeat(JsonCodec.MAX_JSON_BYTES);
    String compressed = json("'" + large + "'");

    assertThat(CODEC.encode(large)).isNull();
    assertThatIllegalArgumentException().isThrownBy(() -> CODEC.decode(compressed, String.class));
  }

  private static String json(String text) {
    return JsonCodec.compress(text.replace('\'', '"').getBytes(UTF_8));
  }

  private static <T> T roundTrip(Object value, Class<T> type) {
    return CODEC.decode(CODEC.encode(value), type);
  }
}
