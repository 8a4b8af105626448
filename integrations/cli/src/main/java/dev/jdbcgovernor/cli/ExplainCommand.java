package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.Explainer;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorDriver;
import dev.jdbcgovernor.StatementExplanation;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.rules.RulesException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@SuppressWarnings("NullAway.Init") // Picocli sets what is required.
@Command(
    name = "explain",
    description = "Says which queue each statement gets, and why. Runs none.")
final class ExplainCommand implements Callable<Integer> {
  private static final String PREFIX = "jdbc:governor:";
  private static final List<String> OFFLINE_ONLY = List.of("--dialect", "--database", "--schema");

  @Spec private CommandSpec command;

  @Parameters(index = "0", paramLabel = "RULES", description = "The rules file.")
  private Path rulesFile;

  @Parameters(index = "1", arity = "0..1", paramLabel = "SQL", description = "The statements.")
  private @Nullable String sql;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read the statements from a file, or with - from standard input.")
  private @Nullable Path file;

  @Option(names = "--warehouse", paramLabel = "NAME", description = "Default: ${DEFAULT-VALUE}.")
  private String warehouse = Rules.DEFAULT_WAREHOUSE;

  @Option(names = "--user", paramLabel = "NAME", description = "The database user.")
  private Optional<String> user = Optional.empty();

  @Option(names = "--application", paramLabel = "NAME", description = "The application name.")
  private Optional<String> application = Optional.empty();

  @Option(
      names = "--tag",
      paramLabel = "KEY=VALUE",
      description = "A tag, as Governor.tag gives one in code. Those in comments count too.")
  private Map<String, String> tags = new LinkedHashMap<>();

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "A JDBC URL. Its catalog resolves views, partitions and the search path.")
  private @Nullable String url;

  @Option(
      names = "--password",
      interactive = true,
      description = "Ask for the user's password. Without it, GOVERNOR_DB_PASSWORD is used.")
  private @Nullable String password;

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      description = "Without --url: postgresql (the default), mariadb, h2 or other.")
  private Explainer.Dialect dialect = Explainer.Dialect.POSTGRESQL;

  @Option(names = "--database", paramLabel = "NAME", description = "Without --url: the database.")
  private Optional<String> database = Optional.empty();

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "Without --url: the schema of tables that name none. Default: public.")
  private Optional<String> schema = Optional.empty();

  @Mixin private Output output = new Output();

  @Override
  public Integer call() throws RulesException, SQLException, CommandException {
    SqlInput input = input();
    Rules rules = RulesDocument.read(rulesFile).rules();
    List<StatementExplanation> explanations =
        url == null ? explain(offline(rules), input.text()) : online(url, input.text());
    if (explanations.isEmpty()) {
      throw new CommandException("there is no statement in " + input.location());
    }
    if (output.isJson()) {
      output.json(explanations);
    } else {
      new ExplanationText(output, file == null ? null : input.location()).print(explanations);
    }
    return Main.DONE;
  }

  private SqlInput input() throws RulesException {
    for (String option : OFFLINE_ONLY) {
      if (url != null && command.commandLine().getParseResult().hasMatchedOption(option)) {
        throw new ParameterException(
            command.commandLine(), option + " does not go with --url, whose database decides it");
      }
    }
    if (sql != null && file == null) {
      return new SqlInput("the SQL", sql);
    }
    if (sql == null && file != null) {
      return SqlInput.read(file);
    }
    throw new ParameterException(command.commandLine(), "Give either SQL or --file");
  }

  private List<StatementExplanation> explain(Explainer explainer, String script) {
    Deque<Governor.Scope> scopes = new ArrayDeque<>();
    try {
      tags.forEach((key, value) -> scopes.push(Governor.tag(key, value)));
      return explainer.explainEach(script);
    } finally {
      scopes.forEach(Governor.Scope::close);
    }
  }

  private Explainer offline(Rules rules) throws CommandException {
    Explainer.Builder session = Explainer.offline(rules).warehouse(warehouse).dialect(dialect);
    user.ifPresent(session::user);
    database.ifPresent(session::database);
    schema.ifPresent(session::schema);
    application.ifPresent(session::applicationName);
    try {
      return session.build();
    } catch (IllegalArgumentException unknownWarehouse) {
      throw new CommandException(String.valueOf(unknownWarehouse.getMessage()));
    }
  }

  private List<StatementExplanation> online(String given, String script)
      throws SQLException, CommandException {
    Properties settings = new Properties();
    settings.setProperty("governor.rules", rulesFile.toAbsolutePath().toString());
    settings.setProperty("governor.warehouse", warehouse);
    // This mode runs no ANALYZE, and needs no second endpoint.
    settings.setProperty("governor.mode", "observe");
    // An operator's GOVERNOR_FLEET must not make this a member.
    settings.setProperty("governor.fleet", "");
    application.ifPresent(name -> settings.setProperty("governor.application_name", name));
    user.ifPresent(name -> settings.setProperty("user", name));
    Optional.ofNullable(password != null ? password : System.getenv("GOVERNOR_DB_PASSWORD"))
        .ifPresent(secret -> settings.setProperty("password", secret));
    // A setting in the URL would beat those above, and other rules be explained than were named.
    if (given.matches("(?is).*[?&;]governor\\.(rules|mode|warehouse)=.*")) {
      throw new CommandException(
          "leave governor.rules, governor.mode and governor.warehouse out of --url");
    }
    String governed = given.startsWith(PREFIX) ? given : given.replaceFirst("^jdbc:", PREFIX);
    try (Connection connection = new GovernorDriver().connect(governed, settings)) {
      if (connection == null) {
        throw new CommandException("--url must be a JDBC URL, such as jdbc:postgresql://db/shop");
      }
      return explain(Explainer.of(connection), script);
    }
  }
}
