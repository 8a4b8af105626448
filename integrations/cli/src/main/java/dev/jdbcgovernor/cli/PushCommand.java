package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.rules.RulesException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@SuppressWarnings("NullAway.Init") // Picocli sets what is required.
@Command(name = "push", description = "Checks a rules file, and replaces a fleet's rules with it.")
final class PushCommand implements Callable<Integer> {
  @Parameters(paramLabel = "RULES", description = "The rules file.")
  private Path file;

  @Option(
      names = "--if-version",
      paramLabel = "VERSION",
      description = "Fail unless the fleet still has the version that pull gave; 0 for no rules.")
  private @Nullable Long expected;

  @Mixin private FleetOptions fleet = new FleetOptions();
  @Mixin private Output output = new Output();

  @Override
  public Integer call() throws RulesException, SQLException {
    RulesDocument rules = RulesDocument.read(file);
    rules.warnings().forEach(warning -> output.note(Output.describe("warning", warning)));
    try (FleetOperator operator = fleet.connect()) {
      output.messages(expected == null ? operator.push(rules) : operator.push(rules, expected));
    }
    return Main.DONE;
  }
}
