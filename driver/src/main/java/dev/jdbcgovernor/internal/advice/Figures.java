package dev.jdbcgovernor.internal.advice;

import dev.jdbcgovernor.DigestSnapshot;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Writes numbers and statements for a sentence, the same in every locale. */
final class Figures {
  private static final int MAX_QUERY_LENGTH = 300;

  private Figures() {}

  static String count(Number number) {
    return String.format(Locale.ROOT, "%,d", Math.round(number.doubleValue()));
  }

  /** Two digits are all that a sample can vouch for. */
  static String rows(double estimate) {
    long rounded =
        BigDecimal.valueOf(Math.max(1, Math.round(estimate))).round(new MathContext(2)).longValue();
    return rounded == 1 ? "1 row" : count(rounded) + " rows";
  }

  /** The digest leads to the rest of a long text. */
  static String statement(DigestSnapshot digest) {
    String query = digest.query();
    return "Digest %s is: %s"
        .formatted(
            digest.digest(),
            query.codePointCount(0, query.length()) <= MAX_QUERY_LENGTH
                ? query
                : query.substring(0, query.offsetByCodePoints(0, MAX_QUERY_LENGTH)) + "...");
  }

  static String time(double millis) {
    if (millis >= 1000) {
      return String.format(Locale.ROOT, millis < 100_000 ? "%.1f s" : "%,.0f s", millis / 1000);
    }
    return String.format(Locale.ROOT, millis < 10 ? "%.1f ms" : "%.0f ms", millis);
  }
}
