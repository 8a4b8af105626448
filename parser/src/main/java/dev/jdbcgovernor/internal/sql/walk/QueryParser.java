package dev.jdbcgovernor.internal.sql.walk;

import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.statement.Statement;
import org.jspecify.annotations.Nullable;

/**
 * Parses the queries of one text, within one budget.
 *
 * <p>The budget is counted in tokens and nesting, so that the same text gets the same facts on any
 * machine under any load. Time enters only as a guard against backtracking, which takes deep
 * nesting: an ordinary statement is never timed, and starts no thread.
 */
public final class QueryParser {
  private static final int TOKEN_BUDGET = 30_000;

  /** What setting up a parser costs, in tokens. */
  private static final int TOKENS_PER_PARSE = 50;

  /** Longer queries are not worth simplifying. */
  private static final int MAX_TOKENS = 200_000;

  private static final int MAX_DEPTH = 48;
  private static final int MAX_UNTIMED_DEPTH = 6;

  private static final Worker WATCHDOG = Worker.shortLived("jdbc-governor-parse-watchdog");
  private static final long TIME_BUDGET_MILLIS = 500;

  private final Family family;
  private int tokensLeft = TOKEN_BUDGET;
  private long nanosLeft = TimeUnit.MILLISECONDS.toNanos(TIME_BUDGET_MILLIS);
  private boolean wasCutShort;

  public QueryParser(Family family) {
    this.family = family;
  }

  public Family family() {
    return family;
  }

  /** Whether a parse ran out of time or stack, so that another attempt might do better. */
  public boolean wasCutShort() {
    return wasCutShort;
  }

  /** Null if the query is invalid, beyond the grammar or over the budget. */
  public @Nullable ParsedQuery parse(Tokens query) {
    if (query.size() > MAX_TOKENS || tokensLeft < TOKENS_PER_PARSE || nanosLeft <= 0) {
      return null;
    }
    ParserInput input = new ParserInput(query, family);
    tokensLeft -= TOKENS_PER_PARSE;
    if (input.depth() > MAX_DEPTH || input.size() > tokensLeft) {
      return null;
    }
    tokensLeft -= input.size();
    try {
      Statement statement = parse(input);
      return statement == null
          ? null
          : new StatementWalk(family, input.names()).walk(statement, input.selects());
    } catch (ParseException | RuntimeException e) {
      return null; // Whether it is valid is for the server to say.
    } catch (StackOverflowError e) {
      wasCutShort = true;
      return null;
    }
  }

  private @Nullable Statement parse(ParserInput input) throws ParseException {
    QuietParser parser = new QuietParser(input.text());
    if (input.depth() <= MAX_UNTIMED_DEPTH) {
      return parser.wholeStatement();
    }
    long start = System.nanoTime();
    Future<?> alarm =
        WATCHDOG.scheduleCancellable(() -> parser.interrupted = true, Duration.ofNanos(nanosLeft));
    try {
      return parser.wholeStatement();
    } finally {
      alarm.cancel(false);
      nanosLeft -= System.nanoTime() - start;
      wasCutShort |= nanosLeft <= 0;
    }
  }

  private static final class QuietParser extends CCJSqlParser {
    QuietParser(String text) {
      super(new StringProvider(text));
    }

    /**
     * JSqlParser may stop before the end of its input, and may skip parts of it once interrupted.
     */
    @Nullable Statement wholeStatement() throws ParseException {
      Statement statement = Statement();
      return getToken(1).kind == CCJSqlParserConstants.EOF && !interrupted ? statement : null;
    }

    /** Listing the expected tokens repeats every lookahead, for a message that nobody reads. */
    @Override
    public ParseException generateParseException(String location) {
      return new ParseException();
    }
  }
}
