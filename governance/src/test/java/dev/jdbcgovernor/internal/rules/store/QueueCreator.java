package dev.jdbcgovernor.internal.rules.store;

import static dev.jdbcgovernor.internal.rules.store.Fixtures.apply;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.edit;
import static dev.jdbcgovernor.internal.rules.store.Fixtures.open;

import java.nio.file.Path;
import java.util.function.Consumer;

/** A writer for another JVM or class loader: creates the queues prefix0, prefix1 and so on. */
public final class QueueCreator {
  private QueueCreator() {}

  /** Prints "ready", starts when its input ends, and prints each queue that it has stored. */
  public static void main(String[] args) throws Exception {
    System.out.println("ready");
    System.in.readAllBytes();
    create(Path.of(args[0]), args[1], Integer.parseInt(args[2]), System.out::println);
  }

  public static void create(Path file, String prefix, int count, Consumer<String> stored)
      throws Exception {
    RulesStore store = open(file);
    for (int i = 0; i < count; i++) {
      String notStored = apply(store, edit("create " + prefix + i)).notStored();
      if (notStored != null) {
        throw new AssertionError(notStored);
      }
      stored.accept(prefix + i);
    }
  }
}
