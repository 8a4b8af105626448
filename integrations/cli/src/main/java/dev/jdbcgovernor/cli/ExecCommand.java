package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.GovernorMXBean;
import dev.jdbcgovernor.rules.Rules;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "exec",
    description =
        "Runs GOVERNOR and CALL hg_* commands on an application or a fleet: all, or none.")
final class ExecCommand implements Callable<Integer> {
  @Parameters(paramLabel = "SQL", description = "The commands, such as 'GOVERNOR SHOW QUEUES'.")
  private String script = "";

  @Option(
      names = "--warehouse",
      paramLabel = "NAME",
      description = "For commands that name none. Default: ${DEFAULT-VALUE}.")
  private String warehouse = Rules.DEFAULT_WAREHOUSE;

  @Mixin private JvmOption jvm = new JvmOption();
  @Mixin private FleetOptions fleet = new FleetOptions();
  @Mixin private Output output = new Output();

  @Override
  public Integer call() throws SQLException, CommandException {
    if (script.isBlank()) {
      throw new CommandException("there is no command");
    }
    if (jvm.isGiven()) {
      output.messages(jvm.ask(this::executeOn));
      return Main.DONE;
    }
    try (FleetOperator operator = fleet.connect()) {
      output.messages(operator.execute(script, warehouse));
    }
    return Main.DONE;
  }

  private List<String> executeOn(Map<String, GovernorMXBean> governors)
      throws SQLException, CommandException {
    if (!warehouse.equals(Rules.DEFAULT_WAREHOUSE)) {
      throw new CommandException(
          "with --pid, name the warehouse in the command, and leave --warehouse out");
    }
    if (governors.size() > 1) {
      throw new CommandException(
          "that JVM has several sets of rules, so use a JMX console to choose one of: "
              + String.join(", ", governors.keySet()));
    }
    return governors.values().iterator().next().execute(script);
  }
}
