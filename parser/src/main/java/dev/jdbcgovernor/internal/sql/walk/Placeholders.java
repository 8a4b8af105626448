package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.HashMap;
import java.util.Map;
import net.sf.jsqlparser.schema.Table;
import org.jspecify.annotations.Nullable;

/**
 * The words that JSqlParser gets in place of one statement's names and of its parts that are read
 * apart, and what each word stands for.
 */
final class Placeholders {
  /** What a part holds. */
  enum Kind {
    EXPRESSIONS,
    QUERY,
    /** Joined tables. */
    SOURCES
  }

  private record Part(Kind kind, Tokens tokens) {}

  private final Map<String, Identifier> names = new HashMap<>();
  private final Map<String, Part> parts = new HashMap<>();

  String of(Identifier name) {
    String word = "n" + names.size();
    names.put(word, name);
    return word;
  }

  String of(Kind kind, Tokens tokens) {
    String word = "p" + parts.size();
    parts.put(word, new Part(kind, tokens));
    return word;
  }

  Identifier name(String word) {
    Identifier name = names.get(word);
    if (name == null) {
      throw new UnsupportedSyntaxException();
    }
    return name;
  }

  TableName table(Table table) {
    String catalog = table.getDatabaseName();
    String schema = table.getSchemaName();
    return new TableName(
        catalog == null ? null : name(catalog),
        schema == null ? null : name(schema),
        name(table.getName()));
  }

  /** Null unless the word stands for a part of this kind. */
  @Nullable Tokens part(Kind kind, String word) {
    Part part = parts.get(word);
    return part != null && part.kind() == kind ? part.tokens() : null;
  }

  /** The expressions that a node of JSqlParser's tree stands for. */
  Tokens expressions(Object node) {
    Tokens tokens = part(Kind.EXPRESSIONS, node.toString());
    if (tokens == null) {
      throw new UnsupportedSyntaxException();
    }
    return tokens;
  }
}
