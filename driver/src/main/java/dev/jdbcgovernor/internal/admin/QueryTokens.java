package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.sql.Token;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Searches the tokens of a query, without parsing it. */
record QueryTokens(List<Token> all) {
  private static final Set<String> NOT_AN_ALIAS =
      Set.of(
          ("where join inner left right full cross natural straight_join on using group having window"
                  + " order limit offset fetch for union intersect except minus qualify")
              .split(" "));

  Token get(int index) {
    return all.get(index);
  }

  int size() {
    return all.size();
  }

  boolean is(int index, String wordOrSymbol) {
    return index >= 0 && index < all.size() && all.get(index).is(wordOrSymbol);
  }

  /** Whether the nearest clause before it, outside any closed parentheses, is FROM. */
  boolean isInTablePosition(int index) {
    int before = index - 1;
    while (is(before, "(")) {
      before--;
    }
    if (is(before, "from")
        || is(before, "join")
        || is(before, "straight_join")
        || is(before, "lateral")) {
      return true;
    }
    if (!is(before, ",")) {
      return false;
    }
    for (int depth = 0; before >= 0 && depth >= 0; before--) {
      depth += is(before, ")") ? 1 : is(before, "(") ? -1 : 0;
      if (depth == 0 && (is(before, "from") || is(before, "select") || is(before, "by"))) {
        return is(before, "from");
      }
    }
    return false;
  }

  boolean isAlias(int index) {
    if (index >= all.size()) {
      return false;
    }
    Token token = all.get(index);
    return token.kind() == Token.Kind.QUOTED_NAME
        || (token.kind() == Token.Kind.WORD
            && !NOT_AN_ALIAS.contains(token.text().toLowerCase(Locale.ROOT)));
  }

  int closing(int open) throws SQLException {
    int depth = 0;
    for (int i = open; i < all.size(); i++) {
      depth += is(i, "(") ? 1 : is(i, ")") ? -1 : 0;
      if (depth == 0) {
        return i;
      }
    }
    throw new SQLSyntaxErrorException("A parenthesis is not closed", "42601");
  }

  /** The token after the dotted name, or -1 if that name does not begin here. */
  int endOfName(int index, String dotted) {
    int next = index;
    for (String part : dotted.split("\\.", -1)) {
      if ((next > index && !is(next++, "."))
          || next >= all.size()
          || !all.get(next++).isName(part)) {
        return -1;
      }
    }
    return next;
  }
}
