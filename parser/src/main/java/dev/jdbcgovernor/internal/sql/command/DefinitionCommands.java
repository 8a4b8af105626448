package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;

/** Reads CREATE, ALTER and DROP. The table or view that they act on counts as written. */
final class DefinitionCommands {
  private DefinitionCommands() {}

  static SqlCommand read(SqlCommand command, Family family) {
    Tokens tokens = command.tokens();
    int object = CommandTagReader.objectIndex(tokens);
    int name =
        tokens.skip(
            tokens.skip(object, "foreign", "materialized") + 1, "if", "not", "exists", "only");
    command.with(Trait.CHANGES_CATALOG);
    switch (command.tag()) {
      case "CREATE TABLE", "CREATE FOREIGN TABLE" -> createTable(create(command, name), name);
      case CommandTagReader.CREATE_TABLE_AS ->
          fill(create(command, name).alsoMatching("CREATE TABLE"), family);
      case "CREATE MATERIALIZED VIEW" -> fill(create(command, name), family);
      case "CREATE VIEW" -> defineView(create(command, name), family);
      case "ALTER VIEW" -> defineView(alter(command, name), family);
      case "ALTER TABLE", "ALTER FOREIGN TABLE", "ALTER MATERIALIZED VIEW" -> alter(command, name);
      case "DROP TABLE", "DROP FOREIGN TABLE", "DROP VIEW", "DROP MATERIALIZED VIEW" ->
          TableCommands.forEachInList(tokens, name, command::writing);
      case "CREATE INDEX",
          "DROP INDEX",
          "CREATE TRIGGER",
          "ALTER TRIGGER",
          "DROP TRIGGER",
          "CREATE POLICY",
          "ALTER POLICY",
          "DROP POLICY",
          "DROP RULE" ->
          command.writing(tokens.skip(tokens.find(object, "on") + 1, "only"));
      case "CREATE RULE" -> command.writing(tokens.find(object, "to") + 1);
      case "CREATE STATISTICS" -> command.writing(tokens.find(object, "from") + 1);
      default -> {}
    }
    return command;
  }

  /** Where the query of CREATE TABLE or CREATE VIEW starts, or the size if it has none. */
  static int queryIndex(Tokens tokens) {
    int i = CommandTagReader.objectIndex(tokens) + 1;
    while (i < tokens.size()) {
      boolean afterAs =
          tokens.is(i - 1, "as") && (Keywords.startsQuery(tokens, i) || tokens.is(i, "execute"));
      // MariaDB needs no AS.
      if (afterAs || tokens.is(tokens.skip(i, "("), "select")) {
        return i;
      }
      i = tokens.after(i);
    }
    return tokens.size();
  }

  /** Whether the modifiers from {@code start} on, or the name after them, say temporary. */
  static boolean isTemporary(Tokens tokens, int start, int name) {
    return tokens.slice(start, name).contains("temp", "temporary")
        || tokens.startWith(name, "pg_temp", ".")
        || tokens.word(name).startsWith("#");
  }

  private static SqlCommand create(SqlCommand command, int name) {
    Tokens tokens = command.tokens();
    if (isTemporary(tokens, 0, name)) {
      command.with(Trait.CREATES_TEMPORARY);
    }
    if (tokens.startWith(name - 3, "if", "not", "exists")) {
      command.with(Trait.CREATES_ONLY_IF_ABSENT);
    }
    if (tokens.startWith(tokens.find(name, "on"), "on", "commit", "drop")) {
      command.with(Trait.DROPS_AT_COMMIT);
    }
    return command.writing(name);
  }

  private static void createTable(SqlCommand command, int name) {
    Tokens tokens = command.tokens();
    int next = tokens.afterName(name);
    if (tokens.startWith(next, "partition", "of")) {
      command.writing(next + 2);
    } else if (tokens.is(tokens.skip(next, "("), "like")) {
      command.reading(tokens.skip(next, "(") + 1);
    }
  }

  private static void fill(SqlCommand command, Family family) {
    Tokens query = query(command.tokens());
    if (query.size() == 0 || query.is(0, "execute")) {
      command.with(Trait.CHANGES_ROWS);
    } else if (command.tokens().startWith(command.tokens().size() - 3, "with", "no", "data")) {
      command.naming(QueryCommands.read(query, family)).unplanned();
    } else {
      command.running(QueryCommands.read(query, family)).with(Trait.CHANGES_ROWS);
    }
  }

  private static void defineView(SqlCommand command, Family family) {
    Tokens query = query(command.tokens());
    if (query.size() > 0) {
      command.naming(QueryCommands.read(query, family)).unplanned();
    }
  }

  /** The query without a closing WITH [NO] DATA or WITH CHECK OPTION. */
  private static Tokens query(Tokens tokens) {
    Tokens query = tokens.from(queryIndex(tokens));
    for (int i = Math.max(1, query.size() - 4); i < query.size(); i++) {
      if (query.is(i, "with") && query.isAny(query.size() - 1, "data", "option")) {
        return query.slice(0, i);
      }
    }
    return query;
  }

  /** The new name of a renamed table, and a partition that comes or goes, are written too. */
  private static SqlCommand alter(SqlCommand command, int name) {
    Tokens tokens = command.tokens();
    command.writing(name);
    for (int i = tokens.afterName(name); i < tokens.size(); i = tokens.after(i)) {
      if ((tokens.is(i, "rename") && tokens.isAny(i + 1, "to", "as"))
          || (tokens.isAny(i, "attach", "detach") && tokens.is(i + 1, "partition"))
          || tokens.startWith(i, "with", "table")) {
        command.writing(i + 2);
      }
    }
    return command;
  }
}
