package dev.jdbcgovernor.internal.statistics;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.sql.ColumnUse;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The columns of one table that queries filter, join, group or sort by. */
public final class PredicateColumns {
  static final long FORGET_AFTER = TimeUnit.DAYS.toNanos(7);

  /** One column's kinds of use, and when it was last used. */
  public record Use(String column, Set<ColumnUse> kinds, long lastUse) {}

  private final Map<String, Use> uses = new HashMap<>();

  PredicateColumns() {}

  /** Returns all that is known of the column. Another member's use can be the earlier one. */
  Use record(String column, Set<ColumnUse> kinds, long at) {
    Set<ColumnUse> all = EnumSet.noneOf(ColumnUse.class);
    all.addAll(kinds);
    Use earlier = uses.get(column);
    if (earlier != null && at - earlier.lastUse() < FORGET_AFTER) {
      all.addAll(earlier.kinds());
    }
    long last = earlier != null && earlier.lastUse() - at > 0 ? earlier.lastUse() : at;
    Use use = new Use(column, Collections.unmodifiableSet(all), last);
    uses.put(column, use);
    return use;
  }

  void forgetUpTo(long time) {
    uses.values().removeIf(use -> use.lastUse() - time <= 0);
  }

  /** A live view of their names. */
  Set<String> names(long now) {
    uses.values().removeIf(use -> now - use.lastUse() >= FORGET_AFTER);
    return uses.keySet();
  }

  List<Use> list(long now) {
    return names(now).stream().sorted().map(name -> requireNonNull(uses.get(name))).toList();
  }
}
