package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.Set;

/** Builds the one line that logs and views show for a text. */
public final class NormalizedText {
  private static final int MAX_LENGTH = 2048;
  private static final String ELLIPSIS = "...";
  private static final Set<String> NO_SPACE_BEFORE = Set.of(",", ")", "]", "[", ".", "::", ";");
  private static final Set<String> NO_SPACE_AFTER = Set.of("(", "[", ".", "::");

  private final StringBuilder out = new StringBuilder();
  private final String quote;
  private final int maxLength;
  private boolean cut;

  public NormalizedText(Family family) {
    this(family, MAX_LENGTH);
  }

  public NormalizedText(Family family, int maxLength) {
    this.maxLength = maxLength;
    this.quote = family == Family.MARIADB ? "`" : "\"";
  }

  public boolean isWhole() {
    return !cut && !isFull();
  }

  private boolean isFull() {
    return out.length() > maxLength;
  }

  /** The line ends for good at the first token that may be a part of a literal. */
  public void append(Tokens statement, String tag) {
    if (cut || isFull()) {
      return;
    }
    Tokens certain = statement.certain();
    if (certain.size() > 0) {
      append(new MaskedStatement(certain, tag));
    }
    if (certain.size() < statement.size()) {
      cut = true;
      out.append(out.isEmpty() ? "" : " ").append(ELLIPSIS);
    }
  }

  private void append(MaskedStatement statement) {
    if (!out.isEmpty()) {
      out.append("; ");
    }
    String previous = "(";
    for (int i = 0; i < statement.size() && !isFull(); i++) {
      String text = statement.isQuotedName(i) ? quoted(statement.text(i)) : statement.text(i);
      boolean isCall = text.equals("(") && statement.isFunctionName(i - 1);
      if (!isCall && !NO_SPACE_BEFORE.contains(text) && !NO_SPACE_AFTER.contains(previous)) {
        out.append(' ');
      }
      out.append(text, 0, Math.min(text.length(), maxLength + 1));
      previous = text;
    }
  }

  /** A line break in a name must not forge a line of a log. */
  private String quoted(String name) {
    return quote + name.replace(quote, quote + quote).replace('\n', ' ').replace('\r', ' ') + quote;
  }

  @Override
  public String toString() {
    if (!isFull()) {
      return out.toString();
    }
    int end = maxLength - ELLIPSIS.length();
    return out.substring(0, Character.isLowSurrogate(out.charAt(end)) ? end - 1 : end) + ELLIPSIS;
  }
}
