package dev.jdbcgovernor.internal.sql.lexer;

import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * All the {@linkplain Shape shapes} that a text may have, in one string. On a database that we know
 * there is only one. Elsewhere the text is read again under each {@link QuotingRule} that could
 * change it, and every reading that closes its quotes and comments counts.
 *
 * <p>The first reading gives the digest. It is the one without any such rule, unless that reading
 * cannot be SQL. The others may take the inside of a string for code, so they are never shown.
 */
public final class Readings {
  /** No shape has an empty token, and each of several shapes ends with a number. */
  private static final String SEPARATOR = "" + Shape.END + Shape.END;

  private static final Pattern QUOTE_OR_COMMENT = Pattern.compile("['\"`$\\[\\]\\\\]|--|/\\*");

  private Readings() {}

  public static String of(String sql, Dialect dialect) {
    Shape usual = Shape.read(sql, dialect, Set.of());
    return dialect.family() == Family.STANDARD && usual.quotes().mayHaveOtherReadings()
        ? all(sql, dialect, usual)
        : usual.toString();
  }

  public static List<String> split(String readings) {
    return List.of(readings.split(SEPARATOR, -1));
  }

  private static String all(String sql, Dialect dialect, Shape usual) {
    Set<String> shapes = possibleShapes(sql, dialect, usual);
    if (shapes.isEmpty()) {
      // The database quotes in a way that we do not know, so any word may be a name.
      shapes.add(usual.tokens());
      shapes.add(
          Shape.read(QUOTE_OR_COMMENT.matcher(sql).replaceAll(" "), dialect, Set.of()).tokens());
    } else if (shapes.equals(Set.of(usual.tokens()))) {
      return usual.toString();
    }
    int certainEnd = Math.min(usual.quotes().certainEnd(), usual.quotes().firstAmbiguity());
    StringJoiner readings = new StringJoiner(SEPARATOR);
    for (String shape : shapes) {
      readings.add(shape + (readings.length() == 0 ? usual.tokensBefore(certainEnd, shape) : 0));
    }
    return readings.toString();
  }

  /** A reading may come upon further text whose end depends on a rule. */
  private static Set<String> possibleShapes(String sql, Dialect dialect, Shape usual) {
    Set<String> shapes = new LinkedHashSet<>();
    List<Set<QuotingRule>> ruleSets = new ArrayList<>(List.of(Set.of()));
    for (int i = 0; i < ruleSets.size(); i++) {
      Shape reading = i == 0 ? usual : Shape.read(sql, dialect, ruleSets.get(i));
      if (!reading.quotes().isBroken()) {
        shapes.add(reading.tokens());
      }
      for (QuotingRule rule : reading.quotes().relevantRules()) {
        Set<QuotingRule> more = EnumSet.of(rule);
        more.addAll(ruleSets.get(i));
        if (!ruleSets.contains(more)) {
          ruleSets.add(more);
        }
      }
    }
    return shapes;
  }
}
