package dev.jdbcgovernor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.RedisServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PushAndPullTest {
  private static final String RULES =
      "# Caf\u00e9.\r\nqueues:\r\n  reports: {queue_timeout_ms: 2}\r\n";
  private static final String CHANGE =
      "CALL hg_set_query_queue_property('reports', 'queue_timeout_ms', 3)";

  @TempDir Path folder;
  private final String prefix = UUID.randomUUID().toString();

  @Test
  void rulesComeBackWithTheirCommentsAndTheChangesMadeSince() throws IOException {
    Path file = Files.writeString(folder.resolve("rules.yaml"), RULES, StandardCharsets.UTF_16);
    Path copy = folder.resolve("copy.yaml");
    assertThat(governor("pull", copy).err()).contains("no rules");

    assertThat(governor("push", file, "--if-version=0").exit()).isZero();
    assertThat(governor("exec", CHANGE).exit()).isZero();

    assertThat(governor("pull", copy).exit()).isZero();
    assertThat(Files.readString(copy)).isEqualTo(RULES.replace('2', '3'));
    assertThat(governor("pull", file).err()).contains("--force");
    assertThat(Files.readString(file, StandardCharsets.UTF_16)).isEqualTo(RULES);
    assertThat(governor("pull", file, "--force").exit()).isZero();
    assertThat(file).hasSameBinaryContentAs(copy);
  }

  @Test
  void aPushThatIsWrongOrOutOfDateChangesNothing() throws IOException {
    Path file = Files.writeString(folder.resolve("rules.yaml"), RULES);
    governor("push", file);
    long pulled = governor("pull", "--json").json().get("version").asLong();
    governor("exec", CHANGE);
    String before = governor("pull", "--json").out();

    assertThat(governor("push", file, "--if-version", pulled).err()).contains("no longer");
    assertThat(governor("push", Files.writeString(file, "")).err()).contains("empty");
    assertThat(governor("exec", CHANGE + "; CALL hg_drop_query_queue('x')").exit()).isEqualTo(1);

    assertThat(governor("pull", "--json").out()).isEqualTo(before);
  }

  @Test
  void aRedisThatCannotBeUsedIsNamedWithoutItsPassword() throws IOException {
    try (RedisServer redis = RedisServer.startWithPassword("right")) {
      String uri = "--fleet=redis://:s3cret@" + redis.address();
      Cli refused = Cli.run("top", uri);
      redis.stop();

      for (Cli run : new Cli[] {refused, Cli.run("pull", uri), Cli.run("pull", uri + "@x")}) {
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err()).contains("Redis").hasLineCount(1).doesNotContain("s3cret");
      }
      assertThat(refused.err()).contains("WRONGPASS");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "URI",
        "top URI",
        "top --flet=URI",
        "top --rows URI",
        "push URI",
        "pull URI",
        "check URI --json",
        "check rules.yaml --fleet URI",
        "explain URI SELECT"
      })
  void aUriInTheWrongPlaceIsNotRepeated(String line) {
    Cli run = Cli.run((Object[]) line.replace("URI", "redis://:s3cret@127.0.0.1:1").split(" "));

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err() + run.out()).contains("--fleet").doesNotContain("s3cret");
  }

  private Cli governor(Object... args) {
    Stream<String> fleet = Stream.of("--fleet", RedisServer.shared().uri(), "--prefix", prefix);
    return Cli.run(Stream.concat(Stream.of(args), fleet).toArray());
  }
}
