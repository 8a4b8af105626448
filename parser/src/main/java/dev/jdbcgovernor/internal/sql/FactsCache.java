package dev.jdbcgovernor.internal.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.sql.command.NormalizedText;
import dev.jdbcgovernor.internal.sql.lexer.Readings;
import dev.jdbcgovernor.internal.sql.lexer.StatementSplitter;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Turns SQL text into facts, and parses each shape only once. Thread-safe.
 *
 * <p>A lookup tries three keys, the cheapest first: the text itself, the text without its literals
 * ({@link TemplateCache}), and the text's shape, which the lexer must work out.
 *
 * <p>Facts are computed from the shape alone, so texts that share a shape cannot differ in their
 * facts, and no facts can hold a literal that the shape dropped.
 *
 * <p>Nothing is locked during a parse. Threads that meet a new shape together each parse it, and
 * all return the result that was stored first.
 */
public final class FactsCache {
  /** The cache by text and the cache by shape each hold about this many bytes at most. */
  static final long CAPACITY_BYTES = 16 << 20;

  /** Longer texts and shapes are not kept: one of them would push out hundreds of others. */
  static final int MAX_KEY_LENGTH = 64 << 10;

  private static final int ENTRY_BYTES = 128;
  private static final int MAX_ATTEMPTS = 3;

  private static final Map<Dialect, FactsCache> SHARED = new ConcurrentHashMap<>();

  private final Dialect dialect;
  private final TextCache byText = new TextCache();
  private final TemplateCache byTemplate;
  private final Cache<String, SqlFacts> byShape =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CAPACITY_BYTES)
          .weigher(FactsCache::estimateBytes)
          .build();

  /** How often the parse of a digest was cut short. */
  private final Cache<String, Integer> attempts =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(256).build();

  public FactsCache(Dialect dialect) {
    this.dialect = dialect;
    this.byTemplate = new TemplateCache(dialect);
  }

  /** The JVM's cache for one of the few dialects. */
  public static FactsCache shared(Dialect dialect) {
    return SHARED.computeIfAbsent(dialect, FactsCache::new);
  }

  /** The facts of any text, valid SQL or not. Never throws. */
  public SqlFacts of(String sql) {
    SqlFacts facts = byText.get(sql);
    return facts != null ? facts : ofNewText(sql);
  }

  /**
   * The {@linkplain SqlFacts#normalized normalized} text of a single statement, however long it is.
   * This may search the cache. It is empty if the shape has gone, or a part of it may be a literal.
   */
  public Optional<String> wholeText(SqlFacts facts) {
    if (facts.statements().size() != 1) {
      return Optional.empty();
    } else if (!facts.normalized().endsWith("...")) {
      return Optional.of(facts.normalized());
    }
    for (Map.Entry<String, SqlFacts> entry : byShape.asMap().entrySet()) {
      if (entry.getValue() == facts) {
        var text = new NormalizedText(dialect.family(), 2 * MAX_KEY_LENGTH);
        String shape = Readings.split(entry.getKey()).get(0);
        new StatementSplitter(shape, dialect.family())
            .remaining()
            .forEach(tokens -> text.append(tokens, facts.statements().get(0).commandTag()));
        return text.isWhole() ? Optional.of(text.toString()) : Optional.empty();
      }
    }
    return Optional.empty();
  }

  private SqlFacts ofNewText(String sql) {
    SqlFacts facts = byTemplate.get(sql);
    if (facts == null) {
      String shape = Readings.of(sql, dialect);
      facts = shape.length() > MAX_KEY_LENGTH ? null : byShape.getIfPresent(shape);
      if (facts == null) {
        return parse(shape);
      }
      byTemplate.offer(sql, facts);
    }
    byText.offer(sql, facts);
    return facts;
  }

  private SqlFacts parse(String shape) {
    ShapeReader reader = new ShapeReader(dialect.family());
    SqlFacts facts = reader.read(shape);
    if (shape.length() > MAX_KEY_LENGTH || (!reader.isRepeatable() && mayRetry(facts))) {
      return facts;
    }
    return Objects.requireNonNullElse(byShape.asMap().putIfAbsent(shape, facts), facts);
  }

  /**
   * A parse may run out of stack because its thread had little left, so it is tried again. The
   * attempts are counted, so that a shape which is always too hard does not cost time forever.
   */
  private boolean mayRetry(SqlFacts facts) {
    return attempts.asMap().merge(facts.digest(), 1, Integer::sum) < MAX_ATTEMPTS;
  }

  /** Both caches count the facts, since either may be the last to hold them. */
  static int estimateBytes(String key, SqlFacts facts) {
    return ENTRY_BYTES + key.length() * Character.BYTES + facts.estimatedBytes();
  }

  /** The number of texts and shapes held. */
  long size() {
    byShape.cleanUp();
    return byText.size() + byShape.estimatedSize();
  }
}
