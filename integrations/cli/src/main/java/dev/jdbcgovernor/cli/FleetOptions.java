package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.FleetOperator;
import java.sql.SQLException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Says where a fleet is, as its members' settings do. */
@SuppressWarnings("NullAway.Init") // Picocli sets them.
final class FleetOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--fleet",
      paramLabel = "URI",
      description =
          "The fleet's Redis. Default: GOVERNOR_FLEET, which keeps a password out of sight.")
  private String uri = System.getenv().getOrDefault("GOVERNOR_FLEET", "");

  @Option(
      names = "--prefix",
      paramLabel = "NAME",
      description = "The fleet's prefix. Default: GOVERNOR_FLEET_PREFIX, or jdbc-governor.")
  private String prefix = System.getenv().getOrDefault("GOVERNOR_FLEET_PREFIX", "");

  FleetOperator connect() throws SQLException {
    if (uri.isBlank()) {
      String other =
          command.findOption("--pid") == null
              ? ""
              : ". Without a fleet, give the application's --pid";
      throw new ParameterException(
          command.commandLine(), "Give --fleet, or set GOVERNOR_FLEET" + other);
    }
    return FleetOperator.connect(
        uri.strip(), prefix.isBlank() ? FleetOperator.DEFAULT_PREFIX : prefix.strip());
  }
}
