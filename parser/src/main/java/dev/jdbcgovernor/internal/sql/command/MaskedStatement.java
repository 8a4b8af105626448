package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;

/**
 * A statement as it may be shown or hashed. The shape has already lost its literals; this hides the
 * values that it kept, and the values and passwords that were written as names.
 */
public final class MaskedStatement {
  private final Tokens tokens;
  private final boolean isSet;
  private final int secretStart;

  public MaskedStatement(Tokens tokens, String tag) {
    this.tokens = tokens;
    this.isSet = tag.equals("SET");
    this.secretStart = CommandTagReader.namesColumns(tag) ? tokens.size() : secretStart(tokens);
  }

  /** The index after the word that announces a password, or the size. */
  static int secretStart(Tokens tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      String word = tokens.word(i);
      if (word.endsWith("password") || word.equals("identified") || word.equals("secret")) {
        return i + 1;
      }
    }
    return tokens.size();
  }

  /** All that follows the announcement of a password is one masked token. */
  int size() {
    return Math.min(tokens.size(), secretStart + 1);
  }

  boolean isQuotedName(int i) {
    return tokens.isQuotedName(i) && !isMasked(i);
  }

  String text(int i) {
    return isMasked(i) ? "?" : tokens.text(i);
  }

  /** Whether the token is a name that an opening parenthesis should stick to. */
  boolean isFunctionName(int i) {
    return tokens.isName(i) && !Keywords.isReserved(tokens, i);
  }

  private boolean isMasked(int i) {
    return i >= secretStart
        || tokens.isKeptValue(i)
        || (isSet && tokens.isName(i) && tokens.isAny(i - 1, "=", "to"));
  }
}
