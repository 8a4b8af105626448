package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.rules.Rules;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "exec",
    description = "Runs CALL hg_* and GOVERNOR commands on a fleet: all of them, or none.")
final class ExecCommand implements Callable<Integer> {
  @Parameters(paramLabel = "SQL", description = "The commands, such as 'GOVERNOR CANCEL 42'.")
  private String script = "";

  @Option(
      names = "--warehouse",
      paramLabel = "NAME",
      description = "For commands that name none. Default: ${DEFAULT-VALUE}.")
  private String warehouse = Rules.DEFAULT_WAREHOUSE;

  @Mixin private FleetOptions fleet = new FleetOptions();
  @Mixin private Output output = new Output();

  @Override
  public Integer call() throws SQLException, CommandException {
    if (script.isBlank()) {
      throw new CommandException("there is no command");
    }
    try (FleetOperator operator = fleet.connect()) {
      output.messages(operator.execute(script, warehouse));
    }
    return Main.DONE;
  }
}
