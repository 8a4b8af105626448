package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.statement.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Parses the queries of one text, within one budget. The budget is counted in tokens and not in
 * time, so that the same text gets the same facts on any machine under any load.
 */
public final class QueryParser {
  /** For the outlines that JSqlParser reads. Expressions cost little, and do not count. */
  private static final int TOKEN_BUDGET = 50_000;

  /** What setting up a parser costs, in tokens. */
  private static final int TOKENS_PER_PARSE = 30;

  private static final int MAX_QUERY_TOKENS = 200_000;

  private final Family family;
  private int tokensLeft = TOKEN_BUDGET;
  private boolean wasCutShort;

  public QueryParser(Family family) {
    this.family = family;
  }

  public Family family() {
    return family;
  }

  /** Whether a parse ran out of stack, so that an attempt on another thread might do better. */
  public boolean wasCutShort() {
    return wasCutShort;
  }

  /** Null if nothing of the query could be read. */
  public @Nullable ParsedQuery parse(Tokens query) {
    try {
      return query.size() > MAX_QUERY_TOKENS ? null : new StatementWalk(this).walk(query);
    } catch (StackOverflowError e) {
      wasCutShort = true;
      return null;
    }
  }

  /** Whether it is valid is for the server to say, so every failure is the same to us. */
  Statement parse(ParserInput input) {
    int cost = TOKENS_PER_PARSE + input.size();
    if (cost > tokensLeft) {
      throw new UnsupportedSyntaxException();
    }
    tokensLeft -= cost;
    try {
      QuietParser parser = new QuietParser(input.text());
      Statement statement = parser.Statement();
      // JSqlParser may stop before the end of its input.
      if (statement != null && parser.getToken(1).kind == CCJSqlParserConstants.EOF) {
        return statement;
      }
      throw new UnsupportedSyntaxException();
    } catch (ParseException e) {
      throw new UnsupportedSyntaxException();
    }
  }

  private static final class QuietParser extends CCJSqlParser {
    QuietParser(String text) {
      super(new StringProvider(text));
    }

    /** Listing the expected tokens repeats every lookahead, for a message that nobody reads. */
    @Override
    public ParseException generateParseException(String location) {
      return new ParseException();
    }
  }
}
