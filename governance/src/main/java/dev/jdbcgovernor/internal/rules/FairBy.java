package dev.jdbcgovernor.internal.rules;

import java.util.Locale;
import java.util.stream.Stream;

/**
 * What a queue shares its slots between.
 *
 * @param tag the key, in lower case, for {@link Kind#TAG}; otherwise empty
 */
public record FairBy(Kind kind, String tag) {
  /** Where a statement's key comes from. */
  public enum Kind {
    USER_NAME,
    APPLICATION_NAME,
    DIGEST,
    TAG
  }

  private static final Vocabulary<FairBy> CHOICES =
      Vocabulary.of(
          "fair_by",
          Stream.of(Kind.values())
              .map(kind -> new FairBy(kind, kind == Kind.TAG ? "<key>" : ""))
              .toList(),
          FairBy::toString);

  /** Reads the text of {@link #toString}. */
  public static FairBy parse(String text) {
    return parse(new WrittenValue("fair_by", text, "a queue"));
  }

  static FairBy parse(WrittenValue value) {
    String[] parts = value.text().split(":", 2);
    if (!parts[0].strip().equalsIgnoreCase("tag")) {
      return value.oneOf(CHOICES);
    }
    if (parts.length == 1 || !TagPattern.isKey(parts[1].strip())) {
      throw value.mustBe("tag: and a tag's key, such as tag:tenant");
    }
    return new FairBy(Kind.TAG, parts[1].strip().toLowerCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return kind == Kind.TAG ? "tag:" + tag : kind.name().toLowerCase(Locale.ROOT);
  }
}
