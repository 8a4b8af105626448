package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import org.jspecify.annotations.Nullable;

/** Reads transaction control. */
final class TransactionCommands {
  private TransactionCommands() {}

  static SqlCommand read(SqlCommand command, Family family) {
    Control control = control(command, family);
    if (control instanceof Control.RollbackTo) {
      command.with(Trait.RELEASES_LOCK);
    }
    return command.with(Trait.NEVER_QUEUES).withControl(control);
  }

  private static @Nullable Control control(SqlCommand command, Family family) {
    Tokens tokens = command.tokens();
    int rest = tokens.skip(1, "work", "transaction", "tran");
    boolean chain = tokens.startWith(rest, "and", "chain");
    return switch (command.tag()) {
      case "BEGIN", "START TRANSACTION" -> new Control.Begin();
      case "COMMIT" -> new Control.Commit(chain);
      case "ROLLBACK" ->
          tokens.is(rest, "to")
              ? new Control.RollbackTo(savepoint(tokens, rest + 1, family))
              : new Control.Rollback(chain);
      case "SAVEPOINT" -> new Control.Savepoint(savepoint(tokens, 1, family));
      case "RELEASE" -> new Control.ReleaseSavepoint(savepoint(tokens, 1, family));
      // PostgreSQL detaches the transaction from the session; H2's PREPARE COMMIT leaves it open.
      case "PREPARE TRANSACTION" -> tokens.is(1, "transaction") ? new Control.Commit(false) : null;
      case "XA" -> xa(tokens);
      default -> null;
    };
  }

  /** The session keeps its transaction through XA END and XA PREPARE. */
  private static @Nullable Control xa(Tokens tokens) {
    return switch (tokens.word(1)) {
      case "start", "begin" -> new Control.Begin();
      case "commit" -> new Control.Commit(false);
      case "rollback" -> new Control.Rollback(false);
      default -> null;
    };
  }

  private static String savepoint(Tokens tokens, int i, Family family) {
    boolean hasKeyword = tokens.is(i, "savepoint") && tokens.isName(i + 1);
    return family.fold(tokens.identifier(hasKeyword ? i + 1 : i));
  }
}
