package dev.jdbcgovernor.internal.sql;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The facts of texts that come again and again, such as those of prepared statements. Thread-safe.
 *
 * <p>A lookup writes nothing, so the cache cannot know which texts are still in use. When it is
 * full it drops them all, and the texts that are in use come back.
 */
final class TextCache {
  private static final int RECENT_HASHES = 1 << 12;

  private final Map<String, SqlFacts> byText = new ConcurrentHashMap<>();
  private final AtomicLong bytes = new AtomicLong();

  /** The hash codes of texts that were offered lately. A race only stores a text a little later. */
  private final int[] recentHashes = new int[RECENT_HASHES];

  @Nullable SqlFacts get(String sql) {
    return sql.length() > FactsCache.MAX_KEY_LENGTH ? null : byText.get(sql);
  }

  /** Stores a text only when it comes again, because most texts with literals never do. */
  void offer(String sql, SqlFacts facts) {
    if (sql.length() > FactsCache.MAX_KEY_LENGTH || !wasOfferedLately(sql.hashCode())) {
      return;
    }
    int size = FactsCache.estimateBytes(sql, facts);
    if (bytes.addAndGet(size) > FactsCache.CAPACITY_BYTES) {
      bytes.set(size);
      byText.clear();
    }
    byText.put(sql, facts);
  }

  int size() {
    return byText.size();
  }

  private boolean wasOfferedLately(int hash) {
    int index = (hash ^ (hash >>> 16)) & (RECENT_HASHES - 1);
    int previous = recentHashes[index];
    // Without the random choice, two texts that take turns at one index would never be stored.
    if (previous == 0 || ThreadLocalRandom.current().nextInt(4) != 0) {
      recentHashes[index] = hash;
    }
    return previous == hash;
  }
}
