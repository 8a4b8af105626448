package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.GovernorCommand;
import dev.jdbcgovernor.internal.sql.lexer.StatementSplitter;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;

/** Hands each statement to the reader for its kind, and reads those that hold other statements. */
public final class Commands {
  private Commands() {}

  public static SqlCommand read(Tokens statement, Family family) {
    SqlCommand command = byKind(statement, family);
    if (family != Family.STANDARD || command.tag().equals(GovernorCommand.TAG)) {
      return command;
    } else if (UnlockCalls.areAllOf(statement)) {
      return new SqlCommand(statement, command.tag()).with(Trait.NEVER_QUEUES, Trait.RELEASES_LOCK);
    }
    return mayHideQuery(command)
        ? command
            .queued()
            .withOpaquePart(statement.slice(0, MaskedStatement.secretStart(statement)))
        : command;
  }

  /** On a database that we do not know, even a SET or a BEGIN may run a query. */
  private static boolean mayHideQuery(SqlCommand command) {
    Tokens tokens = command.tokens();
    return command.traits().contains(Trait.NEVER_QUEUES)
        && (tokens.from(1).contains("select")
            || (command.tag().equals("SET")
                && (tokens.contains("from")
                    || CheapCalls.hasCostlyCall(command, Family.STANDARD))));
  }

  private static SqlCommand byKind(Tokens statement, Family family) {
    Tokens tokens = statement;
    // MariaDB's SET STATEMENT ... FOR x is x.
    while (tokens.startWith(0, "set", "statement") && !tokens.isAny(2, "=", "to", ".")) {
      tokens = tokens.from(tokens.find(2, "for") + 1);
    }
    if (tokens.is(0, "governor")) {
      return new SqlCommand(tokens, GovernorCommand.TAG).with(Trait.NEVER_QUEUES);
    } else if (StatementSplitter.isBlock(tokens, family)) {
      return block(tokens, family);
    }
    SqlCommand command = new SqlCommand(tokens, tagOf(tokens));
    return switch (command.tag()) {
      case "SELECT", "INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE", "UPSERT" ->
          QueryCommands.read(tokens, family);
      case "BEGIN",
          "START TRANSACTION",
          "COMMIT",
          "ROLLBACK",
          "SAVEPOINT",
          "RELEASE",
          "XA",
          "PREPARE TRANSACTION",
          "COMMIT PREPARED",
          "ROLLBACK PREPARED" ->
          TransactionCommands.read(command, family);
      case "SET" -> set(command, family);
      case "SET CONSTRAINTS" -> session(command, family).with(Trait.SETS_FOR_TRANSACTION);
      case "RESET",
          "SHOW",
          "USE",
          "ALTER SESSION",
          "DISCARD ALL",
          "DISCARD PLANS",
          "DISCARD SEQUENCES",
          "DISCARD TEMP" ->
          session(command, family);
      case "EXPLAIN" -> explain(command, family);
      case "COPY" -> copy(command, family);
      case "DECLARE CURSOR" ->
          command.running(QueryCommands.read(tokens.from(tokens.find(1, "for") + 1), family));
      case "PREPARE" -> prepare(command, family);
      case "CALL" -> call(command, family);
      // MariaDB's DO evaluates expressions; PostgreSQL's runs a body that we see as a literal.
      case "DO" ->
          family == Family.MARIADB ? call(command, family) : command.with(Trait.CHANGES_CATALOG);
      case CommandTagReader.UNKNOWN -> unknown(command);
      default ->
          CommandTagReader.isDefinition(tokens)
              ? DefinitionCommands.read(command, family)
              : TableCommands.read(command, family);
    };
  }

  private static String tagOf(Tokens tokens) {
    String tag = CommandTagReader.of(tokens);
    if (tag.equals("ANALYZE")
        && (tokens.isAny(1, "select", "with", "insert", "update", "delete")
            || tokens.startWith(1, "format", "="))) {
      return "EXPLAIN"; // MariaDB's spelling of EXPLAIN ANALYZE
    } else if (tag.equals("CREATE TABLE")
        && DefinitionCommands.queryIndex(tokens) < tokens.size()) {
      return CommandTagReader.CREATE_TABLE_AS;
    }
    return tag;
  }

  private static SqlCommand set(SqlCommand command, Family family) {
    if (SettingCommands.isForTransaction(command.tokens(), family)) {
      command.with(Trait.SETS_FOR_TRANSACTION);
    }
    if (SettingCommands.isForServer(command.tokens())) {
      command.with(Trait.SETS_FOR_SERVER);
    }
    withExpressions(command.withControl(SettingCommands.read(command, family)), family);
    return command.queries().isEmpty() ? command.with(Trait.NEVER_QUEUES) : command;
  }

  private static SqlCommand session(SqlCommand command, Family family) {
    if (command.tag().equals("DISCARD ALL")) {
      command.with(Trait.RELEASES_LOCK);
    }
    return command.with(Trait.NEVER_QUEUES).withControl(SettingCommands.read(command, family));
  }

  private static SqlCommand call(SqlCommand command, Family family) {
    withExpressions(command, family);
    return CheapCalls.areAllOf(command, family) ? command.with(Trait.NEVER_QUEUES) : command;
  }

  /** Adds what the calls and subqueries in a statement's expressions do. */
  private static void withExpressions(SqlCommand command, Family family) {
    Tokens tokens = command.tokens();
    QueryCommands.addEffects(command, family);
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.is(i, "(") && tokens.isAny(i + 1, "select", "with")) {
        int end = tokens.after(i);
        command.withQuery(tokens.slice(i + 1, end - 1));
        i = end - 1;
      }
    }
  }

  private static SqlCommand explain(SqlCommand command, Family family) {
    Tokens tokens = command.tokens();
    int start = 1;
    while (start < tokens.size() && !isExplainable(tokens, start)) {
      start = tokens.after(start);
    }
    if (start >= tokens.size()) {
      return tokens.afterName(1) == tokens.size() ? command.reading(1) : command;
    }
    if (asksForOtherFormat(tokens.slice(1, start))) {
      command.with(Trait.EXPLAINS_IN_OTHER_FORMAT);
    }
    SqlCommand inner = read(tokens.from(start), family);
    command.explaining(inner);
    for (int i = 0; i < start; i++) {
      if (tokens.isAny(i, "analyze", "analyse") && !tokens.isAny(i + 1, "false", "off")) {
        return command.wrapping(inner);
      }
    }
    return command.naming(inner);
  }

  /** The last FORMAT counts. One that is written as a string is unknown, so it may be any. */
  private static boolean asksForOtherFormat(Tokens options) {
    for (int i = options.size() - 1; i > 0; i--) {
      if (options.isAny(i - 1, "(", ",") && options.text(i).equalsIgnoreCase("format")) {
        return !options.text(i + 1).equalsIgnoreCase("text");
      }
    }
    return false;
  }

  private static boolean isExplainable(Tokens tokens, int i) {
    return Keywords.startsQuery(tokens, i)
        || tokens.isAny(i, "create", "declare", "execute", "refresh");
  }

  private static SqlCommand copy(SqlCommand command, Family family) {
    Tokens tokens = command.tokens();
    if (tokens.is(1, "(")) {
      return command.running(QueryCommands.read(tokens.slice(2, tokens.after(1) - 1), family));
    }
    int table = tokens.skip(1, "binary", "into");
    return tokens.is(tokens.find(table, "from", "to"), "from")
        ? command.writing(table).alsoMatching("INSERT").with(Trait.CHANGES_ROWS)
        : command.reading(table);
  }

  private static SqlCommand prepare(SqlCommand command, Family family) {
    Tokens query = command.tokens().from(command.tokens().find(2, "as") + 1);
    return query.size() == 0
        ? command
        : command.naming(QueryCommands.read(query, family)).unplanned();
  }

  private static SqlCommand block(Tokens tokens, Family family) {
    SqlCommand command =
        new SqlCommand(tokens, "DO").withOpaquePart(tokens).with(Trait.CHANGES_CATALOG);
    QueryCommands.addEffects(command, family);
    return command;
  }

  private static SqlCommand unknown(SqlCommand command) {
    Tokens tokens = command.tokens();
    if (CommandTagReader.isDefinition(tokens)) {
      command.with(Trait.CHANGES_CATALOG);
    }
    return command.withOpaquePart(tokens.slice(0, MaskedStatement.secretStart(tokens)));
  }
}
