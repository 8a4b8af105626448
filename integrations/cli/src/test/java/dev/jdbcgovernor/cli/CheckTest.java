package dev.jdbcgovernor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckTest {
  @TempDir Path folder;

  @Test
  void aWarningFailsOnlyWithStrict() throws IOException {
    Path file = write("a.yaml", "queues:\n  reports: {max_concurrency: 2}\n");

    assertThat(Cli.run("check", file).exit()).isZero();
    Cli strict = Cli.run("check", "--strict", file);
    assertThat(strict.exit()).isEqualTo(1);
    assertThat(strict.err()).startsWith(file + ":2: warning: queue \"reports\"");
  }

  @Test
  void everyFileIsCheckedThoughOneIsWrong() throws IOException {
    Path wrong = write("a.yaml", "queues:\n  reports:\n    max_concurency: 2\n");
    Path good = write("b.yaml", "queues: {}\n");

    Cli run = Cli.run("check", "--json", wrong, folder.resolve("missing.yaml"), good);

    assertThat(run.exit()).isEqualTo(1);
    JsonNode reports = run.json();
    assertThat(reports.at("/0/errors/0/line").asInt()).isEqualTo(3);
    assertThat(reports.at("/0/errors/0/message").asText()).contains("\"max_concurrency\"?");
    assertThat(reports.at("/1/errors/0/message").asText()).startsWith("no such file");
    assertThat(reports.at("/2/errors")).isEmpty();
    assertThat(reports.at("/2/queues").asInt()).isEqualTo(1);
  }

  @Test
  void aFileCannotSteerTheTerminal() throws IOException {
    Path file = write("a.yaml", "\"\\e[2J\\nok\": 1\n");

    assertThat(Cli.run("check", file).err()).contains("\\u001b[2J\\u000aok").hasLineCount(1);
  }

  @Test
  void wrongUsageHasItsOwnExitCode() {
    assertThat(Cli.run().exit()).isEqualTo(2);
    assertThat(Cli.run("check").exit()).isEqualTo(2);
    assertThat(Cli.run("chek", "a.yaml").err()).contains("Did you mean", "governor check");
    assertThat(Cli.run("check", "--help").out()).contains("--strict", "--json", "Exit codes");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
