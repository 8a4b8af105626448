package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.internal.rules.store.RulesEdit;
import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.Token;
import dev.jdbcgovernor.internal.util.SqlFunction;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one command. Its errors never repeat a literal that it could not place. */
public final class CommandParser {
  private static final String GOVERNOR_USAGE =
      "GOVERNOR SHOW QUEUES | ACTIVITY | CONNECTIONS | CALLERS | DIGESTS | ADVICE, GOVERNOR EXPLAIN <statement>, GOVERNOR SET <queue>.<key> = <value>, GOVERNOR BLOCK '<digest>' FOR 30m [CANCEL RUNNING], GOVERNOR UNBLOCK '<digest>' or GOVERNOR CANCEL <query_id>";

  private static final Pattern LENGTH =
      Pattern.compile("(?i)(\\d{1,9}) ?(ms|s|sec|seconds?|m|min|minutes?|h|hours?|d|days?)");
  private static final Duration LONGEST_BLOCK = Duration.ofDays(365);

  private final ScriptPart part;
  private final SqlFunction<Integer, Optional<Object>> parameters;
  private final String usage;
  private int position;
  private int nextParameter;

  private CommandParser(
      ScriptPart part, SqlFunction<Integer, Optional<Object>> parameters, String usage) {
    this.part = part;
    this.parameters = parameters;
    this.usage = usage;
    this.nextParameter = part.firstParameter();
  }

  /**
   * Parses a part that {@linkplain ScriptPart#isCommand is a command}.
   *
   * @param parameters gives the value that is bound at an index
   */
  public static Command parse(
      ScriptPart part, String ownWarehouse, SqlFunction<Integer, Optional<Object>> parameters)
      throws SQLException {
    Procedure procedure = part.procedure();
    CommandParser parser =
        new CommandParser(part, parameters, procedure == null ? GOVERNOR_USAGE : procedure.usage());
    Command command =
        procedure == null
            ? parser.governorCommand(ownWarehouse)
            : procedure.call(parser.arguments(), ownWarehouse);
    if (parser.position < part.tokens().size()) {
      throw parser.unexpected();
    }
    return command;
  }

  static List<Command> parseAll(String script, String ownWarehouse) throws SQLException {
    List<Command> commands = new ArrayList<>();
    for (ScriptPart part : ScriptPart.of(script, Dialect.POSTGRESQL)) {
      commands.add(parseAlone(part, ownWarehouse));
    }
    return commands;
  }

  /** Parses a part that has come without a connection, and so must be a command in itself. */
  static Command parseAlone(ScriptPart part, String ownWarehouse) throws SQLException {
    if (!part.isCommand()) {
      throw new SQLSyntaxErrorException(
          "Statement "
              + part.number()
              + " is not a CALL hg_* or GOVERNOR command that works without a database connection."
              + " To see a list, use GOVERNOR SHOW",
          "42601");
    }
    return parse(
        part,
        ownWarehouse,
        index -> {
          throw new SQLSyntaxErrorException("Parameters need a PreparedStatement", "07001");
        });
  }

  private List<String> arguments() throws SQLException {
    position = part.argumentsStart();
    expect("(");
    List<String> arguments = new ArrayList<>();
    if (accept(")")) {
      return arguments;
    }
    do {
      arguments.add(value());
    } while (accept(","));
    expect(")");
    return arguments;
  }

  private Command governorCommand(String ownWarehouse) throws SQLException {
    position = 1;
    if (accept("show")) {
      return new Command.Show(listing());
    }
    if (accept("set")) {
      return set(ownWarehouse);
    }
    if (accept("unblock")) {
      return new Command.Edit(ownWarehouse, new RulesEdit.Unblock(value()));
    }
    if (accept("cancel")) {
      String id = value();
      if (!id.matches("\\d{1,18}")) {
        throw unexpected();
      }
      return new Command.Cancel(Long.parseLong(id));
    }
    expect("block");
    String digest = value();
    expect("for");
    Duration length = length();
    boolean cancelRunning = accept("cancel");
    if (cancelRunning) {
      expect("running");
    }
    return new Command.Block(digest, length, cancelRunning);
  }

  private Listing listing() throws SQLException {
    if (position == part.tokens().size() || part.tokens().get(position).kind() != Token.Kind.WORD) {
      throw unexpected();
    }
    String word = part.tokens().get(position++).text();
    try {
      return Listing.valueOf(Listing.NAMES.resolve(word, "GOVERNOR SHOW"));
    } catch (IllegalArgumentException unknown) {
      throw new SQLSyntaxErrorException(unknown.getMessage(), "42601");
    }
  }

  /** No queue has the key {@code reserve}, so a queue may be named {@code pool}. */
  private Command set(String ownWarehouse) throws SQLException {
    List<String> path = new ArrayList<>(List.of(name()));
    expect(".");
    path.add(name());
    if (accept(".")) {
      path.add(name());
    }
    if (!accept("to")) {
      expect("=");
    }
    String value = accept("default") ? null : valueWithUnit();
    String key = path.get(path.size() - 1);
    String queue = path.get(path.size() - 2);
    String warehouse = path.size() == 3 ? path.get(0) : ownWarehouse;
    if (path.size() == 2
        && queue.equalsIgnoreCase(RuleKeys.POOL_SECTION)
        && RuleKeys.QUEUE.stream().noneMatch(each -> Vocabulary.isSameWord(each.name(), key))) {
      if (!key.equalsIgnoreCase(RuleKeys.RESERVE.name())) {
        Vocabulary<String> keys = Vocabulary.of("key", List.of(RuleKeys.RESERVE.name()));
        throw new SQLException(keys.unknown(key, RuleKeys.POOL_SECTION).getMessage(), "22023");
      }
      return new Command.Edit(warehouse, new RulesEdit.SetReserve(value == null ? "auto" : value));
    }
    return new Command.Edit(
        warehouse,
        value == null
            ? new RulesEdit.RemoveQueueProperty(warehouse, queue, key)
            : new RulesEdit.SetQueueProperty(warehouse, queue, key, value));
  }

  /** A name may have hyphens, as it may in the rules file. */
  private String name() throws SQLException {
    StringBuilder name = new StringBuilder(value());
    while (accept("-")) {
      name.append('-').append(value());
    }
    return name.toString();
  }

  /** The rules refuse a value such as {@code 5s}, and can say what the key takes. */
  private String valueWithUnit() throws SQLException {
    String value = value();
    List<Token> tokens = part.tokens();
    boolean hasUnit =
        position < tokens.size()
            && tokens.get(position).kind() == Token.Kind.WORD
            && tokens.get(position).start() == tokens.get(position - 1).end();
    return hasUnit ? value + value() : value;
  }

  /** Some dialects read {@code 30m} as one token, and some as two. */
  private Duration length() throws SQLException {
    String text = value();
    if (position < part.tokens().size() && !part.is(position, "cancel")) {
      text += value();
    }
    Matcher matcher = LENGTH.matcher(text.strip());
    if (matcher.matches()) {
      long amount = Long.parseLong(matcher.group(1));
      String unit = matcher.group(2).toLowerCase(Locale.ROOT);
      Duration length =
          switch (unit.equals("ms") ? unit : unit.substring(0, 1)) {
            case "ms" -> Duration.ofMillis(amount);
            case "s" -> Duration.ofSeconds(amount);
            case "m" -> Duration.ofMinutes(amount);
            case "h" -> Duration.ofHours(amount);
            default -> Duration.ofDays(amount);
          };
      if (amount > 0 && length.compareTo(LONGEST_BLOCK) <= 0) {
        return length;
      }
    }
    throw new SQLSyntaxErrorException(
        "A block lasts from 1ms to 365d, written as 90s, 30m, 2h or 1d", "22023");
  }

  private String value() throws SQLException {
    String sign = accept("-") ? "-" : accept("+") ? "+" : "";
    if (position == part.tokens().size()
        || part.tokens().get(position).kind() == Token.Kind.SYMBOL
        || part.is(position, "null")) {
      throw unexpected();
    }
    Token token = part.tokens().get(position++);
    Object value =
        token.kind() == Token.Kind.PARAMETER
            ? parameters.apply(nextParameter++).orElse(null)
            : token.value(part.dialect());
    if (value == null) {
      throw new SQLException(
          "Parameter " + (nextParameter - 1) + " is NULL; expected " + usage, "22004");
    }
    if (accept("::")) {
      position++;
    }
    return sign + value;
  }

  private boolean accept(String wordOrSymbol) {
    boolean found = part.is(position, wordOrSymbol);
    position += found ? 1 : 0;
    return found;
  }

  private void expect(String wordOrSymbol) throws SQLException {
    if (!accept(wordOrSymbol)) {
      throw unexpected();
    }
  }

  private SQLException unexpected() {
    String place =
        position < part.tokens().size()
            ? "at character " + (part.tokens().get(position).start() + 1)
            : "at its end";
    return new SQLSyntaxErrorException(
        "Statement " + part.number() + " cannot be read " + place + "; expected " + usage, "42601");
  }
}
