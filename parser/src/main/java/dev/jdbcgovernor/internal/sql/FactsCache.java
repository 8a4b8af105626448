package dev.jdbcgovernor.internal.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.sql.lexer.Shape;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The way into this module: SQL text to facts, parsing once per shape. Thread-safe.
 *
 * <p>Facts are computed from the {@link Shape} alone, so texts that share a shape cannot differ in
 * their facts, and no facts can hold a literal that the shape dropped.
 *
 * <p>Nothing is locked during a parse. Threads that meet a new shape together each parse it, and
 * all return the result that was stored first.
 */
public final class FactsCache {
  /** Each of the two caches holds about this many bytes at most. */
  private static final long CAPACITY_BYTES = 16 << 20;

  /** Longer texts and shapes are not kept: one of them would push out hundreds of others. */
  private static final int MAX_KEY_LENGTH = 64 << 10;

  private static final int ENTRY_BYTES = 128;

  private static final int MAX_ATTEMPTS = 3;
  private static final int RECENT_TEXTS = 1 << 12;

  private static final Map<Dialect, FactsCache> SHARED = new ConcurrentHashMap<>();

  private final Shortcuts shortcuts;
  private final Dialect dialect;
  private final Cache<String, SqlFacts> byText = newCache();
  private final Cache<String, SqlFacts> byShape = newCache();

  /** How often the parse of a digest was cut short. */
  private final Cache<String, Integer> attempts =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(256).build();

  /** Hash codes of texts seen lately. Races are harmless: they cost a text one more lexing. */
  private final int[] recentTexts = new int[RECENT_TEXTS];

  public FactsCache(Dialect dialect) {
    this.dialect = dialect;
    this.shortcuts = new Shortcuts(dialect);
  }

  /** The JVM's cache for one of the few dialects. */
  public static FactsCache shared(Dialect dialect) {
    return SHARED.computeIfAbsent(dialect, FactsCache::new);
  }

  /** The facts of any text, valid SQL or not. Never throws. */
  public SqlFacts of(String sql) {
    SqlFacts facts = shortcuts.ofText(sql);
    return facts != null ? facts : lookUp(sql);
  }

  /**
   * As {@link #of}, and quicker for a text that is likely to differ from earlier ones in its
   * literals.
   */
  public SqlFacts ofUnprepared(String sql) {
    SqlFacts facts = shortcuts.guess(sql);
    return facts != null ? facts : of(sql);
  }

  private SqlFacts lookUp(String sql) {
    SqlFacts facts = sql.length() > MAX_KEY_LENGTH ? null : byText.getIfPresent(sql);
    if (facts != null) {
      shortcuts.keepText(sql, facts);
      return facts;
    }
    facts = shortcuts.ofTemplate(sql);
    return facts != null ? keep(sql, facts) : ofShape(sql);
  }

  private SqlFacts ofShape(String sql) {
    String shape = Shape.of(sql, dialect);
    SqlFacts facts = shape.length() > MAX_KEY_LENGTH ? null : byShape.getIfPresent(shape);
    if (facts == null) {
      ShapeReader reader = new ShapeReader(dialect.family());
      facts = reader.read(shape);
      if (shape.length() > MAX_KEY_LENGTH || (!reader.isRepeatable() && mayRetry(facts))) {
        return facts;
      }
      facts = Objects.requireNonNullElse(byShape.asMap().putIfAbsent(shape, facts), facts);
    } else {
      shortcuts.offerTemplate(sql, facts);
    }
    return keep(sql, facts);
  }

  private SqlFacts keep(String sql, SqlFacts facts) {
    if (sql.length() <= MAX_KEY_LENGTH && seenBefore(sql)) {
      byText.put(sql, facts);
    }
    return facts;
  }

  /** A pause of the JVM must not mark a shape as unparsed, nor a hopeless one cost time forever. */
  private boolean mayRetry(SqlFacts facts) {
    return attempts.asMap().merge(facts.digest(), 1, Integer::sum) < MAX_ATTEMPTS;
  }

  /** Storing a text costs more than lexing it, and most texts with literals never come again. */
  private boolean seenBefore(String sql) {
    int hash = sql.hashCode();
    int slot = (hash ^ (hash >>> 16)) & (RECENT_TEXTS - 1);
    int previous = recentTexts[slot];
    // Two texts that take turns in one slot would otherwise keep each other out for good.
    if (previous == 0 || ThreadLocalRandom.current().nextInt(4) != 0) {
      recentTexts[slot] = hash;
    }
    return previous == hash;
  }

  private static Cache<String, SqlFacts> newCache() {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(CAPACITY_BYTES)
        .weigher(FactsCache::estimateBytes)
        .build();
  }

  /** Both caches count the facts, since either may be the last to hold them. */
  private static int estimateBytes(String key, SqlFacts facts) {
    return ENTRY_BYTES + key.length() * Character.BYTES + facts.estimatedBytes();
  }

  /** The number of texts and shapes held. */
  long size() {
    byText.cleanUp();
    byShape.cleanUp();
    return byText.estimatedSize() + byShape.estimatedSize();
  }
}
