package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.CommandScript;
import dev.jdbcgovernor.rules.Rules;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.rules.RulesException;
import dev.jdbcgovernor.rules.RulesProblem;
import java.nio.file.Path;
import java.util.List;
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
    name = "run",
    description = "Runs CALL hg_* and GOVERNOR commands on a rules file: all of them, or none.")
final class RunCommand implements Callable<Integer> {
  record Report(String file, int changes, boolean written, List<RulesProblem> warnings) {}

  @Spec private CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "RULES",
      description = "The rules file. It is created if it does not exist.")
  private Path rulesFile;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SCRIPT",
      description = "A file of commands, or - for standard input.")
  private @Nullable Path scriptFile;

  @Option(
      names = {"-c", "--command"},
      paramLabel = "SQL",
      description = "The commands, in place of a file.")
  private @Nullable String typed;

  @Option(
      names = "--warehouse",
      paramLabel = "NAME",
      description = "For commands that name none. Default: ${DEFAULT-VALUE}.")
  private String warehouse = Rules.DEFAULT_WAREHOUSE;

  @Option(names = "--dry-run", description = "Print the file as it would be, and write nothing.")
  private boolean dryRun;

  @Mixin private Output output = new Output();

  @Override
  public Integer call() throws RulesException, CommandException {
    SqlInput input = input();
    CommandScript script = CommandScript.parse(input.location(), input.text(), warehouse);
    RulesDocument after = script.preview(rulesFile);
    if (!dryRun) {
      script.applyTo(rulesFile);
    }
    if (output.isJson()) {
      output.json(new Report(rulesFile.toString(), script.changes(), !dryRun, script.warnings()));
      return Main.DONE;
    }
    script.warnings().forEach(warning -> output.note(Output.describe("warning", warning)));
    if (dryRun) {
      output.bytes(after.content());
    } else {
      output.line(rulesFile + ": " + Output.count(script.changes(), "command") + " applied");
    }
    return Main.DONE;
  }

  private SqlInput input() throws RulesException {
    if (typed != null && scriptFile == null) {
      return new SqlInput("--command", typed);
    }
    if (typed == null && scriptFile != null) {
      return SqlInput.read(scriptFile);
    }
    throw new ParameterException(command.commandLine(), "Give either SCRIPT or --command");
  }
}
