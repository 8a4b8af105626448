package dev.jdbcgovernor.internal.sql;

import java.util.Locale;

/**
 * What decides how a server splits text into tokens.
 *
 * @param backslashEscapes whether a backslash escapes the next character in a plain string
 * @param ansiQuotes whether {@code "x"} is an identifier rather than a string
 */
public record Dialect(Family family, boolean backslashEscapes, boolean ansiQuotes) {
  public static final Dialect POSTGRESQL = new Dialect(Family.POSTGRESQL, false, true);
  public static final Dialect MARIADB = new Dialect(Family.MARIADB, true, false);
  public static final Dialect H2 = new Dialect(Family.H2, false, true);
  public static final Dialect STANDARD = new Dialect(Family.STANDARD, false, true);

  /** Servers that share a grammar. */
  public enum Family {
    POSTGRESQL,
    /** MySQL too. */
    MARIADB,
    H2,
    /** Any other database. */
    STANDARD;

    /** The name as a server with default settings would store it. */
    public String fold(Identifier name) {
      if (name.quoted()) {
        return name.text();
      }
      return this == POSTGRESQL || this == MARIADB
          ? name.text().toLowerCase(Locale.ROOT)
          : name.text().toUpperCase(Locale.ROOT);
    }

    /** Whether two names within one statement, such as an alias and its use, are the same. */
    public boolean sameName(Identifier a, Identifier b) {
      if (this == POSTGRESQL) {
        return fold(a).equals(fold(b));
      }
      // Elsewhere the direction of folding is a setting that we cannot see from here.
      boolean exact = this != MARIADB && a.quoted() && b.quoted();
      return exact ? a.text().equals(b.text()) : a.text().equalsIgnoreCase(b.text());
    }
  }
}
