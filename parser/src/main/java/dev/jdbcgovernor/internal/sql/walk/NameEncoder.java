package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.scope.ColumnTerm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import org.jspecify.annotations.Nullable;

/**
 * Puts plain words in place of the names that JSqlParser would misread or take for keywords, and
 * gives back the real ones.
 */
final class NameEncoder {
  private static final String PREFIX = "n__";
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z][A-Za-z0-9_]*");

  private final List<Identifier> hidden = new ArrayList<>();
  private final Map<Identifier, Identifier> instances = new HashMap<>();

  static boolean isPlain(Identifier name) {
    return !name.quoted()
        && !name.text().startsWith(PREFIX)
        && PLAIN.matcher(name.text()).matches();
  }

  String encode(Identifier name) {
    hidden.add(shared(name));
    return PREFIX + (hidden.size() - 1);
  }

  Identifier identifier(String word) {
    return word.startsWith(PREFIX)
        ? hidden.get(Integer.parseInt(word, PREFIX.length(), word.length(), 10))
        : shared(new Identifier(word, false));
  }

  TableName table(Table table) {
    return new TableName(
        optional(table.getDatabaseName()),
        optional(table.getSchemaName()),
        identifier(table.getName()));
  }

  ColumnTerm.Column column(Column column) {
    Table table = column.getTable();
    boolean qualified = table != null && table.getName() != null;
    return new ColumnTerm.Column(
        qualified ? table(table) : null, identifier(column.getColumnName()));
  }

  /** A function's name without its schema. */
  @Nullable Identifier function(@Nullable String name) {
    return name == null
        ? null
        : optional(name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf(' ')) + 1));
  }

  /** One instance for each name, since the tree is cached and a query repeats its names. */
  private Identifier shared(Identifier name) {
    return instances.computeIfAbsent(name, first -> first);
  }

  private @Nullable Identifier optional(@Nullable String word) {
    return word == null || word.isEmpty() ? null : identifier(word);
  }
}
