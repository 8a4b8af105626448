package dev.jdbcgovernor.internal.advice;

import java.util.Locale;

/** Writes numbers for a sentence, the same in every locale. */
final class Figures {
  private Figures() {}

  static String count(Number number) {
    return String.format(Locale.ROOT, "%,d", Math.round(number.doubleValue()));
  }

  static String time(double millis) {
    if (millis >= 1000) {
      return String.format(Locale.ROOT, millis < 100_000 ? "%.1f s" : "%,.0f s", millis / 1000);
    }
    return String.format(Locale.ROOT, millis < 10 ? "%.1f ms" : "%.0f ms", millis);
  }
}
