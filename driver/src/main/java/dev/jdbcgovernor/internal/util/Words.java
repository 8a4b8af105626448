package dev.jdbcgovernor.internal.util;

import java.util.Locale;

/** Spells constants as users see them. */
public final class Words {
  private Words() {}

  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
