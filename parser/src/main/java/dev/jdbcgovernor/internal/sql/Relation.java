package dev.jdbcgovernor.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view.
 *
 * @param columns the stored names, in the order of {@code SELECT *}
 */
public record Relation(QualifiedName name, List<String> columns, @Nullable View view) {
  public Relation {
    columns = List.copyOf(columns);
  }
}
