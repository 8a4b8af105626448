package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.lexer.Shape;
import dev.jdbcgovernor.internal.sql.lexer.Template;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The facts of short texts that differ from an earlier text only in their literals. Comparing a
 * text with a {@link Template} takes about a quarter of the time of lexing it.
 *
 * <p>Each template has one index in a table, and replaces the template that was there. Threads need
 * no lock, because the entries are immutable and a lost entry costs only time.
 */
final class TemplateCache {
  private static final int SIZE = 1 << 10;
  private static final int MAX_TEXT_LENGTH = 2 << 10;
  private static final int MAX_FACTS_BYTES = 8 << 10;
  private static final int OFFERS_PER_TEMPLATE = 16;

  private record Entry(Template template, SqlFacts facts) {}

  private final Dialect dialect;
  private final @Nullable Entry[] entries = new Entry[SIZE];

  TemplateCache(Dialect dialect) {
    this.dialect = dialect;
  }

  @Nullable SqlFacts get(String sql) {
    Entry entry = sql.length() > MAX_TEXT_LENGTH ? null : entries[indexOf(sql)];
    return entry != null && entry.template().fits(sql) ? entry.facts() : null;
  }

  /**
   * Takes only a few of the offers. Making a template lexes the text again, and that work is wasted
   * on texts that never fit one, such as lists of different lengths.
   */
  void offer(String sql, SqlFacts facts) {
    if (sql.length() <= MAX_TEXT_LENGTH
        && facts.estimatedBytes() <= MAX_FACTS_BYTES
        && ThreadLocalRandom.current().nextInt(OFFERS_PER_TEMPLATE) == 0) {
      entries[indexOf(sql)] = new Entry(Shape.templateOf(sql, dialect), facts);
    }
  }

  private static int indexOf(String sql) {
    int hash = Template.hashOf(sql);
    return (hash ^ (hash >>> 16)) & (SIZE - 1);
  }
}
