package dev.jdbcgovernor.internal.util;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Collection;
import java.util.function.Function;

/**
 * Objects that all connections in the JVM share. One that is in use is always found again; of the
 * others, a bounded number are kept, so that an application without a pool loses nothing between
 * its connections.
 */
public final class Registry<K, V> {
  private static final int USUAL_MAX_UNUSED = 64;

  private final Cache<K, V> reachable =
      Caffeine.newBuilder().executor(Runnable::run).weakValues().build();
  private final Cache<K, V> recent;

  public Registry() {
    this(USUAL_MAX_UNUSED);
  }

  public Registry(int maxUnused) {
    recent = Caffeine.newBuilder().executor(Runnable::run).maximumSize(maxUnused).build();
  }

  public Collection<V> values() {
    return reachable.asMap().values();
  }

  /** Finds or makes the key's object. Making it must be quick. */
  public V get(K key, Function<K, V> create) {
    V value = reachable.get(key, create);
    recent.put(key, value);
    return value;
  }
}
