package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.lexer.Shape;
import dev.jdbcgovernor.internal.sql.lexer.Template;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The facts of the texts and templates that were seen last, at a fraction of a cache's or the
 * lexer's cost. Each has one place that it can be in. Races are harmless: entries are immutable.
 */
final class Shortcuts {
  private static final int PLACES = 1 << 10;
  private static final int MAX_LENGTH = 2 << 10;
  private static final int MAX_FACTS_BYTES = 8 << 10;

  private record Text(String sql, SqlFacts facts) {}

  private record Filled(Template template, SqlFacts facts) {}

  private final Dialect dialect;
  private final @Nullable Text[] texts = new Text[PLACES];
  private final @Nullable Filled[] templates = new Filled[PLACES];

  /** The template that last fitted a text which began alike. */
  private final @Nullable Filled[] guesses = new Filled[PLACES];

  Shortcuts(Dialect dialect) {
    this.dialect = dialect;
  }

  @Nullable SqlFacts ofText(String sql) {
    Text text = sql.length() > MAX_LENGTH ? null : texts[place(sql.hashCode())];
    return text != null && text.sql().equals(sql) ? text.facts() : null;
  }

  @Nullable SqlFacts ofTemplate(String sql) {
    Filled filled = sql.length() > MAX_LENGTH ? null : templates[place(Template.hashOf(sql))];
    if (filled == null || !filled.template().fits(sql)) {
      return null;
    }
    guesses[place(Template.hashOfBeginning(sql))] = filled;
    return filled.facts();
  }

  /** Reads the text once, where hashing it and finding its template read it three times. */
  @Nullable SqlFacts guess(String sql) {
    Filled filled =
        sql.length() > MAX_LENGTH ? null : guesses[place(Template.hashOfBeginning(sql))];
    return filled != null && filled.template().fits(sql) ? filled.facts() : null;
  }

  void keepText(String sql, SqlFacts facts) {
    if (isSmall(sql, facts)) {
      texts[place(sql.hashCode())] = new Text(sql, facts);
    }
  }

  /** Making one lexes the text again, so texts that never fit seldom replace each other. */
  void offerTemplate(String sql, SqlFacts facts) {
    if (isSmall(sql, facts) && ThreadLocalRandom.current().nextInt(16) == 0) {
      templates[place(Template.hashOf(sql))] = new Filled(Shape.templateOf(sql, dialect), facts);
    }
  }

  private static boolean isSmall(String sql, SqlFacts facts) {
    return sql.length() <= MAX_LENGTH && facts.estimatedBytes() <= MAX_FACTS_BYTES;
  }

  private static int place(int hash) {
    return (hash ^ (hash >>> 16)) & (PLACES - 1);
  }
}
