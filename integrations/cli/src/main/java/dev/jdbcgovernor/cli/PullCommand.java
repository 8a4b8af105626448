package dev.jdbcgovernor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.FleetOperator.StoredRules;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "pull", description = "Writes a fleet's rules to a file, comments and all.")
final class PullCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "FILE", description = "Default: standard output.")
  private @Nullable Path file;

  @Option(names = "--force", description = "Overwrite the file if it exists.")
  private boolean force;

  @Mixin private FleetOptions fleet = new FleetOptions();
  @Mixin private Output output = new Output();

  @Override
  public Integer call() throws SQLException, CommandException {
    StoredRules rules;
    try (FleetOperator operator = fleet.connect()) {
      rules =
          operator
              .pull()
              .orElseThrow(() -> new CommandException("Redis has no rules under this prefix"));
    }
    if (file != null) {
      write(file, rules.text());
    }
    if (output.isJson()) {
      output.json(rules);
      return Main.DONE;
    }
    if (file == null) {
      output.bytes(rules.text().getBytes(UTF_8));
    }
    output.note("version " + rules.version() + ", of " + Instant.ofEpochMilli(rules.version()));
    return Main.DONE;
  }

  private void write(Path target, String text) throws CommandException {
    try {
      if (force) {
        Files.writeString(target, text);
      } else {
        Files.writeString(target, text, CREATE_NEW);
      }
    } catch (FileAlreadyExistsException e) {
      throw new CommandException(target + " exists; give --force to overwrite it");
    } catch (NoSuchFileException e) {
      throw new CommandException("the folder of " + target + " does not exist");
    } catch (AccessDeniedException e) {
      throw new CommandException("no permission to write " + target);
    } catch (IOException e) {
      throw new CommandException("cannot write " + target + ": " + e.getMessage());
    }
  }
}
