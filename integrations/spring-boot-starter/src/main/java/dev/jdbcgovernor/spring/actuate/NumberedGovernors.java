package dev.jdbcgovernor.spring.actuate;

import dev.jdbcgovernor.Governor;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The application's governors. Each takes the lowest free number from 1, and keeps it. */
final class NumberedGovernors {
  private final Supplier<List<Governor>> source;
  private final SortedMap<Integer, Governor> numbered = new TreeMap<>();

  NumberedGovernors(Supplier<List<Governor>> source) {
    this.source = source;
  }

  synchronized SortedMap<Integer, Governor> all() {
    List<Governor> current = source.get();
    numbered.values().retainAll(current);
    int number = 1;
    for (Governor governor : current) {
      while (!numbered.containsValue(governor)) {
        numbered.putIfAbsent(number++, governor);
      }
    }
    return new TreeMap<>(numbered);
  }
}
