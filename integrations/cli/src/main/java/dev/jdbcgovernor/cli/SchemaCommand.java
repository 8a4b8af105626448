package dev.jdbcgovernor.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "schema", description = "Prints the JSON Schema of the rules file, for editors.")
final class SchemaCommand implements Callable<Integer> {
  @Mixin private Output output = new Output();

  @Override
  public Integer call() throws IOException, CommandException {
    try (InputStream in =
        requireNonNull(SchemaCommand.class.getResourceAsStream("rules.schema.json"))) {
      output.bytes(in.readAllBytes());
    }
    return Main.DONE;
  }
}
