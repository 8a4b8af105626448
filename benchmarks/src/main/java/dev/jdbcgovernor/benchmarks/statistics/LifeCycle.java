package dev.jdbcgovernor.benchmarks.statistics;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;

/** A random life of two tables with a foreign key. The same seed always gives the same steps. */
final class LifeCycle {
  private static final int STEPS = 12;
  private static final List<Integer> LOADS = List.of(5, 40, 200, 800, 2000, 6000);
  private static final List<Integer> COMMITS =
      List.of(100, 1000, Integer.MAX_VALUE, Integer.MAX_VALUE);
  private static final List<String> CHANGES =
      List.of(
          "ALTER TABLE people ADD COLUMN IF NOT EXISTS email text",
          "ALTER TABLE orders ALTER COLUMN amount TYPE bigint",
          "CREATE INDEX IF NOT EXISTS people_by_tenant ON people (tenant)",
          "CREATE INDEX IF NOT EXISTS orders_by_tenant ON orders (tenant)",
          "CREATE INDEX IF NOT EXISTS people_by_name ON people (lower(name))");

  private interface Action {
    void playOn(LifeCycleShop shop) throws SQLException;
  }

  private record Step(String name, Action action) {}

  private final Random random;
  private final List<Step> steps = new ArrayList<>();
  private int tenants;
  private int people;

  LifeCycle(int seed) {
    // The first numbers of neighbouring seeds are alike.
    random = new Random(new Random(seed).nextLong());
    steps.add(new Step("create", LifeCycleShop::create));
    while (steps.size() <= STEPS) {
      steps.add(nextStep());
    }
  }

  /** Returns the pages that each step has read. */
  List<Long> playOn(LifeCycleShop shop) throws SQLException {
    List<Long> pages = new ArrayList<>();
    for (Step step : steps) {
      step.action().playOn(shop);
      pages.add(shop.takePagesRead());
    }
    return pages;
  }

  @Override
  public String toString() {
    return steps.stream().map(Step::name).collect(Collectors.joining("; "));
  }

  private Step nextStep() {
    int tenant = random.nextBoolean() ? tenants : random.nextInt(tenants + 1);
    int person = random.nextInt(people + 1);
    return switch (random.nextInt(16)) {
      case 0, 1, 2, 3 -> load();
      case 4, 5 -> new Step("look up", shop -> shop.lookUp(person));
      case 6, 7, 8 -> new Step("join tenant " + tenant, shop -> shop.join(tenant));
      case 9 -> new Step("delete tenant " + tenant, shop -> shop.delete(tenant));
      case 10 -> sql(pick(List.of("TRUNCATE people, orders", "TRUNCATE orders")));
      case 11 ->
          random.nextBoolean()
              ? sql("DELETE FROM orders", "DELETE FROM people")
              : new Step("create", LifeCycleShop::create);
      case 12 -> sql(pick(CHANGES));
      default -> new Step("pause", LifeCycleShop::pause);
    };
  }

  private Step load() {
    int tenant = ++tenants;
    int first = people + 1;
    int rows = pick(LOADS);
    int perCommit = Math.min(rows, pick(COMMITS));
    people += rows;
    return new Step(
        "load %d rows of tenant %d in commits of %d".formatted(rows, tenant, perCommit),
        shop -> shop.load(tenant, first, rows, perCommit));
  }

  private static Step sql(String... statements) {
    return new Step(String.join(", ", statements), shop -> shop.execute(statements));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
