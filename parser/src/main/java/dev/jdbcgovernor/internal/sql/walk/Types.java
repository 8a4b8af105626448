package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.regex.Pattern;

/** Finds where a type's name ends. */
final class Types {
  private static final Pattern INTERVAL_UNIT =
      Pattern.compile("(year|quarter|month|week|day|hour|minute|second|microsecond)(_[a-z]+)?");

  private Types() {}

  /** Past a type such as {@code timestamp(3) with time zone}, but not past its array bounds. */
  static int after(Tokens tokens, int start) {
    int i =
        tokens.is(start, "interval")
            ? afterIntervalUnits(tokens, start + 1)
            : tokens.afterName(start);
    i = tokens.skip(i, "precision", "varying");
    if (tokens.startWith(i, "(", "?")) {
      i = tokens.skip(i + 1, "?", ",") + 1;
    } else if (tokens.is(start - 1, "::") && tokens.is(i, "(")) {
      i = tokens.after(i);
    }
    return tokens.isAny(i, "with", "without") && tokens.is(i + 1, "time") ? i + 3 : i;
  }

  static int afterIntervalUnits(Tokens tokens, int start) {
    int i = start;
    while (INTERVAL_UNIT.matcher(tokens.word(i)).matches() || (i > start && tokens.is(i, "to"))) {
      i++;
    }
    return i;
  }
}
