package dev.jdbcgovernor.cli;

import static dev.jdbcgovernor.testing.Engine.MARIADB;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.EngineSource;
import dev.jdbcgovernor.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;

/** The jar as users get it. */
class JarIT {
  static final String JAR = System.getProperty("cli.jar");

  private static final Path DOCS = Path.of("..", "..", "docs");
  private static final Pattern FILE = Pattern.compile("(?s)`([\\w.]+)`:\n\n```\\w+\n(.*?)```");
  private static final Pattern SESSION =
      Pattern.compile("(?s)```console\n\\$ governor ([^\n]*)\n(.*?)```");
  private static final Pattern ARGUMENT = Pattern.compile("\"([^\"]*)\"|\\S+");

  @TempDir Path folder;

  @Test
  void printsWhatTheDocsShow() throws Exception {
    String page = Files.readString(DOCS.resolve("cli.md"));
    for (MatchResult file : FILE.matcher(page).results().toList()) {
      Files.writeString(folder.resolve(file.group(1)), file.group(2));
    }
    List<MatchResult> sessions = SESSION.matcher(page).results().toList();
    assertThat(sessions).hasSizeGreaterThanOrEqualTo(3);

    for (MatchResult session : sessions) {
      List<String> args = new ArrayList<>(List.of("-jar", JAR));
      ARGUMENT
          .matcher(session.group(1))
          .results()
          .forEach(word -> args.add(word.group(1) != null ? word.group(1) : word.group()));
      Cli run = Cli.java(folder, Map.of(), "", args.toArray());
      assertThat(run.err() + run.out()).isEqualTo(session.group(2));
    }
    assertThat(folder.resolve("new.yaml")).as("after --dry-run").doesNotExist();
  }

  @ParameterizedTest
  @EngineSource({POSTGRESQL, MARIADB})
  void reachesAServerWithItsOwnDriver(Engine engine) throws Exception {
    Files.writeString(
        folder.resolve("rules.yaml"), "queues: {big: {classifiers: {c: {read_table: t}}}}");
    try (TestDatabase database = engine.create()) {
      database.execute("CREATE TABLE t (id int)", "CREATE VIEW v AS SELECT * FROM t");

      Cli run =
          Cli.java(
              folder,
              Map.of("GOVERNOR_DB_PASSWORD", database.password(), "GOVERNOR_FLEET", "not used"),
              "SELECT * FROM v",
              "-jar",
              JAR,
              "explain",
              "rules.yaml",
              "--file=-",
              "--json",
              "--url=" + database.url(),
              "--user=" + database.user());

      assertThat(run.err()).isEmpty();
      assertThat(run.json().at("/0/queue").asText()).isEqualTo("big");
    }
  }

  @Test
  void hasTheSchemaAndAVersion() throws Exception {
    assertThat(Cli.java(folder, Map.of(), "", "-jar", JAR, "schema").out())
        .isEqualTo(Files.readString(DOCS.resolve("rules.schema.json")));
    assertThat(Cli.java(folder, Map.of(), "", "-jar", JAR, "--version").out())
        .matches("JDBC Governor \\d\\S+\n");
  }

  /** Spring Boot would configure a Gson that it can see. */
  @Test
  void theRedisModuleBringsNoGsonUnderItsOwnName() throws Exception {
    Class<?> provider = Class.forName("dev.jdbcgovernor.internal.redis.RedisFleetProvider");
    try (var jar =
        new ZipFile(
            Path.of(provider.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toFile())) {
      ZipEntry pom = jar.getEntry("META-INF/maven/dev.jdbcgovernor/jdbc-governor-redis/pom.xml");

      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .allMatch(name -> name.startsWith("dev/jdbcgovernor/"))
          .contains("dev/jdbcgovernor/shaded/gson/Gson.class");
      assertThat(jar.getEntry("dev/jdbcgovernor/shaded/gson/NOTICE")).isNotNull();
      assertThat(new String(jar.getInputStream(pom).readAllBytes(), UTF_8))
          .contains("<artifactId>lettuce-core")
          .doesNotContain("<artifactId>gson");
    }
  }

  @Test
  void renamesAndCreditsEveryLibrary() throws IOException {
    Pattern library =
        Pattern.compile("dev/jdbcgovernor/shaded/\\w+|org/(h2|mariadb/jdbc|postgresql)");
    try (var jar = new ZipFile(JAR)) {
      String notice =
          new String(jar.getInputStream(jar.getEntry("META-INF/NOTICE")).readAllBytes(), UTF_8);
      List<String> classes =
          jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")).toList();

      assertThat(classes.stream().filter(name -> !library.matcher(name).lookingAt()))
          .allMatch(name -> name.startsWith("dev/jdbcgovernor/"));
      assertThat(notice)
          .contains(
              classes.stream()
                  .flatMap(name -> library.matcher(name).results().limit(1))
                  .map(found -> "(" + found.group().replace('/', '.') + ")")
                  .distinct()
                  .toList());
    }
  }
}
