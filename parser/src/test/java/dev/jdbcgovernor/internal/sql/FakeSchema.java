package dev.jdbcgovernor.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tables and views in {@code shop.public}, whose unquoted names match in any case. */
final class FakeSchema implements SchemaLookup {
  private static final Pattern TABLE =
      Pattern.compile("CREATE TABLE \"?([\\w ]+?)\"? +\\((.*)\\);");
  private static final Pattern COLUMN = Pattern.compile("(?:^|, )(?:\"([^\"]+)\"|(\\w+))");
  private static final Pattern VIEW =
      Pattern.compile("CREATE VIEW (\\w+) AS\\s+(SELECT (.*) FROM .*);");

  private final List<Relation> relations = new ArrayList<>();

  /** The schema of the cases. */
  static FakeSchema shop() {
    String ddl = Facts.resource("/cases/schema.sql");
    FakeSchema schema = new FakeSchema();
    for (Matcher table = TABLE.matcher(ddl); table.find(); ) {
      schema.table(
          table.group(1),
          COLUMN
              .matcher(table.group(2))
              .results()
              .map(c -> c.group(c.group(1) != null ? 1 : 2))
              .toList());
    }
    for (Matcher view = VIEW.matcher(ddl); view.find(); ) {
      List<String> columns =
          Stream.of(view.group(3).split(", ")).map(item -> item.replaceAll(".* ", "")).toList();
      schema.view(view.group(1), columns, Facts.postgres(view.group(2)));
    }
    return schema;
  }

  FakeSchema table(String name, List<String> columns) {
    relations.add(new Relation(new QualifiedName("shop", "public", name), columns, null));
    return this;
  }

  FakeSchema view(String name, List<String> columns, StatementFacts definition) {
    relations.add(
        new Relation(
            new QualifiedName("shop", "public", name), columns, new View(definition, this)));
    return this;
  }

  @Override
  public @Nullable Relation find(TableName name) {
    return relations.stream()
        .filter(relation -> sameName(name.name(), relation.name().name()))
        .findFirst()
        .orElse(null);
  }

  @Override
  public boolean sameName(Identifier written, String stored) {
    return written.quoted()
        ? written.text().equals(stored)
        : written.text().equalsIgnoreCase(stored);
  }
}
