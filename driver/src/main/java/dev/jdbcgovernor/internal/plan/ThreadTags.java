package dev.jdbcgovernor.internal.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.sql.CommentTags;
import dev.jdbcgovernor.internal.util.ScopeStack;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tags that code has put on its thread's statements. */
public final class ThreadTags {
  private record Tag(String key, @Nullable String value) {}

  private static final ScopeStack<Tag> OPEN = new ScopeStack<>();

  /** The keys of the tags that name callers, by their values. */
  private static final Cache<String, String> CALLER_KEYS =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(5000).build();

  private ThreadTags() {}

  /** Whether a caller's name is a {@code route} or a {@code job}. It is null for a call site. */
  public static @Nullable String keyOfCaller(String caller) {
    return CALLER_KEYS.getIfPresent(caller);
  }

  public static Governor.Scope open(String key, @Nullable Object value) {
    Tag tag =
        new Tag(
            key.strip().toLowerCase(Locale.ROOT),
            value == null ? null : CommentTags.cut(value.toString()));
    if (tag.value() != null
        && (tag.key().equals("route") || tag.key().equals("job"))
        && keyOfCaller(tag.value()) == null) {
      CALLER_KEYS.put(tag.value(), tag.key());
    }
    return OPEN.open(tag)::close;
  }

  /** The value of the innermost tag with the key, or else with the other key, or null. */
  static @Nullable String first(String key, String otherKey) {
    String other = null;
    for (ScopeStack<Tag>.Frame frame = OPEN.innermost(); frame != null; frame = frame.outer()) {
      Tag tag = frame.value();
      if (tag.value() != null && tag.key().equals(key)) {
        return tag.value();
      }
      if (other == null && tag.key().equals(otherKey)) {
        other = tag.value();
      }
    }
    return other;
  }

  /** Adds those with one of the keys. Code outranks a comment, and an inner scope an outer one. */
  public static Map<String, String> over(Map<String, String> fromComments, Set<String> keys) {
    ScopeStack<Tag>.Frame frame = OPEN.innermost();
    if (frame == null) {
      return fromComments;
    }
    Map<String, String> tags = new HashMap<>(4);
    for (; frame != null; frame = frame.outer()) {
      Tag tag = frame.value();
      if (tag.value() != null && keys.contains(tag.key())) {
        tags.putIfAbsent(tag.key(), tag.value());
      }
    }
    fromComments.forEach(tags::putIfAbsent);
    return tags;
  }
}
