package dev.jdbcgovernor.rules;

import java.util.Locale;

/** Whether a queue acts on its limits. */
public enum QueueMode {
  /** It does. The default. */
  ENFORCE,
  /** It counts and logs what it would have done, and delays, refuses and cancels nothing. */
  OBSERVE;

  /** Returns the name as the rules file spells it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
