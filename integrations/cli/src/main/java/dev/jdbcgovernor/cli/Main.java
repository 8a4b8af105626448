package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.rules.RulesException;
import java.sql.SQLException;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** {@code java -jar governor.jar}. */
@Command(
    name = "governor",
    description =
        "Checks and explains the rules of JDBC Governor, and steers an application or a fleet.",
    subcommands = {
      CheckCommand.class,
      ExplainCommand.class,
      RunCommand.class,
      SchemaCommand.class,
      AdviseCommand.class,
      TopCommand.class,
      ExecCommand.class,
      PushCommand.class,
      PullCommand.class
    },
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    usageHelpWidth = 100,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Done", "1:The input is wrong, or the work failed", "2:Wrong usage"})
public final class Main {
  static final int DONE = 0;
  static final int FAILED = 1;

  private static final Pattern REDIS_URI = Pattern.compile("(?i)rediss?(-[a-z]+)?://");
  private static final String MISPLACED_URI =
      "Give a Redis URI once, as the --fleet of advise, top, exec, push or pull, or set GOVERNOR_FLEET";

  /** Held, because a logger that nothing refers to forgets its level. */
  private static final Logger GOVERNOR_LOG = Logger.getLogger("dev.jdbcgovernor");

  private Main() {}

  /** Runs one command, and exits with its code. */
  public static void main(String[] args) {
    System.setProperty("java.util.logging.SimpleFormatter.format", "warning: %5$s%n");
    GOVERNOR_LOG.setLevel(Level.WARNING);
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setCaseInsensitiveEnumValuesAllowed(true)
        // A statement or a password may begin with @.
        .setExpandAtFiles(false)
        .setExecutionStrategy(Main::execute)
        .setParameterExceptionHandler(Main::reportUsage)
        .setExecutionExceptionHandler(Main::reportFailure);
  }

  /** A message about a file or a name repeats it, so no URI may be taken for one. */
  private static int execute(ParseResult parsed) {
    for (ParseResult part = parsed; part != null; part = part.subcommand()) {
      for (ArgSpec argument : part.matchedArgs()) {
        boolean mayBeSecret =
            argument instanceof OptionSpec option
                && List.of("--fleet", "--password").contains(option.longestName());
        if (!mayBeSecret
            && argument.originalStringValues().stream()
                .anyMatch(value -> REDIS_URI.matcher(value).lookingAt())) {
          throw new ParameterException(part.commandSpec().commandLine(), MISPLACED_URI);
        }
      }
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private static int reportUsage(ParameterException problem, String[] args) {
    CommandLine command = problem.getCommandLine();
    String message = String.valueOf(problem.getMessage());
    command
        .getErr()
        .println(
            "error: "
                + (REDIS_URI.matcher(message).find() ? MISPLACED_URI : Output.printable(message)));
    CommandLine.UnmatchedArgumentException.printSuggestions(problem, command.getErr());
    command.getErr().println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return CommandLine.ExitCode.USAGE;
  }

  private static int reportFailure(Exception failure, CommandLine command, ParseResult unused)
      throws Exception {
    Output output = (Output) command.getMixins().get("output");
    if (output == null) {
      throw failure;
    } else if (failure instanceof RulesException wrong) {
      output.failure(wrong.problem());
    } else if (failure instanceof SQLException || failure instanceof CommandException) {
      output.failure(String.valueOf(failure.getMessage()));
    } else {
      throw failure;
    }
    return FAILED;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"JDBC Governor " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
