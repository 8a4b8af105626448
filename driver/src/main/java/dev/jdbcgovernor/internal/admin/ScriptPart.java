package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.Token;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a script.
 *
 * @param number from 1
 * @param firstParameter the index of its first {@code ?} in the whole script
 */
public record ScriptPart(
    int number, String sql, List<Token> tokens, int firstParameter, Dialect dialect) {

  public static List<ScriptPart> of(String script, Dialect dialect) {
    List<ScriptPart> parts = new ArrayList<>();
    List<Token> tokens = Token.of(script, dialect);
    int first = 0;
    int textStart = 0;
    int parameters = 0;
    for (int i = 0; i <= tokens.size(); i++) {
      if (i == tokens.size() || tokens.get(i).is(";")) {
        int textEnd = i == tokens.size() ? script.length() : tokens.get(i).start();
        ScriptPart part =
            new ScriptPart(
                parts.size() + 1,
                script.substring(textStart, textEnd),
                tokens.subList(first, i),
                parameters + 1,
                dialect);
        if (i > first) {
          parts.add(part);
        }
        parameters += part.parameterCount();
        first = i + 1;
        textStart = textEnd + 1;
      }
    }
    return parts;
  }

  public int parameterCount() {
    return (int) tokens.stream().filter(token -> token.kind() == Token.Kind.PARAMETER).count();
  }

  public boolean isCommand() {
    return (is(0, "governor") && !isExplain()) || procedure() != null;
  }

  public boolean isExplain() {
    return is(0, "governor") && is(1, "explain");
  }

  /** The procedure of ours that it calls, or null. Any schema before the name is ignored. */
  public @Nullable Procedure procedure() {
    int name = argumentsStart() - 1;
    return is(0, "call") && name < tokens.size()
        ? Procedure.named(tokens.get(name).value(dialect))
        : null;
  }

  /** The name of that procedure, as the server would look it up. */
  public TableName procedureName() {
    int name = argumentsStart() - 1;
    return new TableName(null, name > 1 ? identifier(1) : null, identifier(name));
  }

  private Identifier identifier(int index) {
    Token token = tokens.get(index);
    return new Identifier(token.value(dialect), token.kind() == Token.Kind.QUOTED_NAME);
  }

  int argumentsStart() {
    return is(2, ".") ? 4 : 2;
  }

  boolean is(int index, String wordOrSymbol) {
    return index < tokens.size() && tokens.get(index).is(wordOrSymbol);
  }

  @Override
  public String toString() {
    return "statement " + number;
  }
}
