package dev.jdbcgovernor.benchmarks.overhead;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The tables, statements and rules that every workload uses. */
final class Shop {
  static final int ROWS = 1000;
  static final String QUEUE = "shop";

  static final String LOOKUP_UP_TO_KEY =
      "SELECT id, name, stock FROM products WHERE active = 1 AND id = ";
  static final String LOOKUP = LOOKUP_UP_TO_KEY + "?";

  /** On the do-nothing driver it gives up the processor while it holds its slot. */
  static final String YIELDING_LOOKUP = "SELECT name FROM products WHERE id = ?";

  static final String READ = "SELECT id, name, stock, price, active FROM products WHERE id >= ?";
  static final String INSERT = "INSERT INTO sales (product_id, note, amount) VALUES (?, ?, ?)";

  private static final List<String> OTHER_CONDITIONS =
      List.of(
          "command_tag: SELECT, read_table: report_%d",
          "write_table: ledger_%d",
          "user_name: analyst_%d",
          "application_name: job_%d, read_table: products",
          "read_table: [archive.orders_%1$d, archive.items_%1$d]");
  private static final int OTHER_QUEUES = 8;

  private Shop() {}

  static void create(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE products (id int PRIMARY KEY, name varchar(40), stock bigint, price double precision, active int)");
      statement.execute("CREATE TABLE sales (product_id int, note varchar(40), amount bigint)");
      statement.execute(
          IntStream.range(0, ROWS)
              .mapToObj(id -> "(%1$d, 'Product %1$d', %1$d, %1$d.5, 1)".formatted(id))
              .collect(Collectors.joining(", ", "INSERT INTO products VALUES ", "")));
      statement.execute("ANALYZE");
    }
  }

  /** Writes rules in which only the two classifiers that are tried last match the workloads. */
  static Path rules(int classifiers, int limit) throws IOException {
    StringBuilder yaml = new StringBuilder("queues:\n");
    for (int queue = 0; queue < OTHER_QUEUES; queue++) {
      yaml.append("  other_%d:\n    max_concurrency: 2\n    classifiers:\n".formatted(queue));
      for (int i = queue; i < classifiers - 2; i += OTHER_QUEUES) {
        String conditions = OTHER_CONDITIONS.get(i % OTHER_CONDITIONS.size()).formatted(i);
        yaml.append("      rule_%d: {%s}\n".formatted(i, conditions));
      }
    }
    yaml.append("  %s:\n    max_concurrency: %d\n    classifiers:\n".formatted(QUEUE, limit));
    yaml.append("      shop_reads: {priority: 1, command_tag: SELECT, read_table: products}\n");
    yaml.append("      shop_writes: {priority: 2, command_tag: INSERT, write_table: sales}\n");
    return write(yaml);
  }

  static Path noRules() throws IOException {
    return write("queues: {}");
  }

  private static Path write(CharSequence yaml) throws IOException {
    Path file = Files.createTempFile("governor-rules-", ".yaml");
    file.toFile().deleteOnExit();
    return Files.writeString(file, yaml);
  }
}
