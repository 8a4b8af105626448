package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.lexer.Lexer;
import org.jspecify.annotations.Nullable;

/** Recognises the statements that we answer ourselves. */
public final class GovernorCommand {
  /** The command tag of any text that starts with this word. Rules cannot name it. */
  public static final String TAG = "GOVERNOR";

  private GovernorCommand() {}

  /** For {@code GOVERNOR EXPLAIN <sql>} the text of {@code <sql>}, otherwise null. */
  public static @Nullable String explained(String sql, Dialect dialect) {
    Lexer lexer = new Lexer(sql, dialect);
    if (lexer.nextIsWord(TAG) && lexer.nextIsWord("EXPLAIN")) {
      return sql.substring(lexer.end()).strip();
    }
    return null;
  }
}
