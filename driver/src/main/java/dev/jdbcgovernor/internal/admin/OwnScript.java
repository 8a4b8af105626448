package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.runtime.Settings;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLNonTransientException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Runs a script that has statements of ours. Commands that follow each other are carried out
 * together, all or none; any other statement runs in its turn, as it would by itself.
 */
final class OwnScript {
  private final OwnCall call;
  private final List<CommandResult.Result> results = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  private OwnScript(OwnCall call) {
    this.call = call;
  }

  static CommandResult run(OwnCall call, List<ScriptPart> parts) throws SQLException {
    DataSourceContext dataSource = call.session().dataSource();
    Map<Integer, Command> commands = new HashMap<>();
    for (ScriptPart part : parts) {
      if (part.isCommand()) {
        commands.put(
            part.number(),
            CommandParser.parse(
                part,
                dataSource.warehouse().name(),
                index -> Optional.ofNullable(call.parameter(index).value())));
      }
    }
    if (!dataSource.isAdmin()
        && !commands.values().stream().allMatch(Command.Show.class::isInstance)) {
      throw new SQLNonTransientException(
          "This command needs a connection with " + Settings.ADMIN + "=true", "42501");
    }
    OwnScript script = new OwnScript(call);
    List<Command> together = new ArrayList<>();
    for (ScriptPart part : parts) {
      Command command = commands.get(part.number());
      if (command instanceof Command.Show show) {
        script.apply(together);
        script.show(show.listing());
      } else if (command != null) {
        together.add(command);
      } else {
        script.apply(together);
        script.runOther(part);
      }
    }
    script.apply(together);
    return new CommandResult(script.results, script.warnings);
  }

  private void apply(List<Command> commands) throws SQLException {
    if (!commands.isEmpty()) {
      DataSourceContext dataSource = call.session().dataSource();
      warnings.addAll(Operations.run(dataSource.runtime(), commands));
      results.addAll(Collections.nCopies(commands.size(), CommandResult.Result.DONE));
      commands.clear();
    }
  }

  private void show(Listing listing) throws SQLException {
    CommandResult shown = listing.resultFor(call.session());
    results.addAll(shown.results());
    warnings.addAll(shown.warnings());
  }

  private void runOther(ScriptPart part) throws SQLException {
    Connection connection = call.connection();
    try (Statement statement =
        call.prepared() ? connection.prepareStatement(part.sql()) : connection.createStatement()) {
      statement.setQueryTimeout(call.timeoutSeconds());
      call.onCancel().accept(statement::cancel);
      results.add(
          execute(statement, part)
              ? new CommandResult.Result(ResultTable.copyOf(statement.getResultSet()), -1)
              : new CommandResult.Result(null, statement.getUpdateCount()));
      for (SQLWarning warning = statement.getWarnings();
          warning != null;
          warning = warning.getNextWarning()) {
        warnings.add(String.valueOf(warning.getMessage()));
      }
    }
  }

  private boolean execute(Statement statement, ScriptPart part) throws SQLException {
    if (!call.prepared()) {
      return statement.execute(part.sql());
    }
    PreparedStatement prepared = (PreparedStatement) statement;
    for (int i = 0; i < part.parameterCount(); i++) {
      call.parameter(part.firstParameter() + i).bindTo(prepared, i + 1);
    }
    return prepared.execute();
  }
}
