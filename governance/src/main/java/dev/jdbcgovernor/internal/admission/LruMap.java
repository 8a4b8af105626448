package dev.jdbcgovernor.internal.admission;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A map that drops its least recently used entry when it is full. Unlike a Caffeine cache, it
 * always admits a new entry, and costs little enough to have one for each caller.
 */
final class LruMap<K, V> extends LinkedHashMap<K, V> {
  private static final long serialVersionUID = 1;

  private final int maxSize;

  LruMap(int maxSize) {
    super(2, 0.75f, /* accessOrder= */ true);
    this.maxSize = maxSize;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > maxSize;
  }
}
