package dev.jdbcgovernor.packaging;

import static dev.jdbcgovernor.packaging.SeparateJvm.ALL_JAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.GovernorDriver;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;

class JarContentsIT {
  private static final String SHADED = "dev/jdbcgovernor/shaded/";

  @Test
  void holdsNothingOutsideOurPackage() throws IOException {
    assertThat(filesOf(ALL_JAR.toString()))
        .filteredOn(file -> !file.startsWith("dev/jdbcgovernor/"))
        // Vulnerability scanners find the relocated libraries by these.
        .filteredOn(file -> !file.startsWith("META-INF/maven/"))
        .containsExactlyInAnyOrder(
            "META-INF/MANIFEST.MF",
            "META-INF/LICENSE",
            "META-INF/LICENSE.txt",
            "META-INF/NOTICE",
            "META-INF/services/dev.jdbcgovernor.shaded.slf4j.spi.SLF4JServiceProvider",
            "META-INF/services/java.sql.Driver");
  }

  @Test
  void creditsEveryLibraryThatItHolds() throws IOException {
    List<String> libraries =
        filesOf(ALL_JAR.toString()).stream()
            .filter(file -> file.startsWith(SHADED))
            .map(file -> file.substring(0, file.indexOf('/', SHADED.length())).replace('/', '.'))
            .distinct()
            .toList();

    assertThat(libraries).isNotEmpty();
    assertThat(read("META-INF/NOTICE")).contains(libraries);
    assertThat(read("META-INF/LICENSE")).contains("Apache License", "Version 2.0");
  }

  @Test
  void registersOnlyOurDriver() throws IOException {
    assertThat(read("META-INF/services/java.sql.Driver").lines())
        .containsExactly("dev.jdbcgovernor.GovernorDriver");
  }

  @Test
  void lacksNoClassButAnnotationsAndOptionalLibraries() {
    StringWriter report = new StringWriter();
    PrintWriter writer = new PrintWriter(report);
    ToolProvider.findFirst("jdeps")
        .orElseThrow()
        .run(writer, writer, "--missing-deps", ALL_JAR.toString());

    assertThat(report.toString().lines().filter(line -> line.startsWith(" ")))
        .isNotEmpty()
        // HikariCP loads its metrics and Hibernate adapters only where they are configured.
        .filteredOn(line -> !line.strip().startsWith("dev.jdbcgovernor.shaded.hikari."))
        .filteredOn(
            line ->
                !line.matches(
                    ".*-> (org.postgresql|io.opentelemetry|org.jspecify|javax.annotation|com.google.errorprone).*"))
        .isEmpty();
  }

  @Test
  void thePlainJarStaysPlain() throws Exception {
    String plainJar = SeparateJvm.locationOf(GovernorDriver.class);

    assertThat(filesOf(plainJar))
        .allMatch(file -> file.startsWith("dev/jdbcgovernor/") || file.startsWith("META-INF/"))
        .noneMatch(file -> file.startsWith(SHADED));
    assertThat(moduleNameOf(plainJar))
        .isEqualTo("dev.jdbcgovernor")
        .isEqualTo(moduleNameOf(ALL_JAR.toString()));
  }

  /** Spring Data JPA would put the application's native queries through one that it can see. */
  @Test
  void thePlainJarsBringNoJSqlParserUnderItsOwnName() throws Exception {
    String parserJar = SeparateJvm.locationOf(SqlFacts.class);

    assertThat(filesOf(parserJar))
        .allMatch(file -> file.startsWith("dev/jdbcgovernor/") || file.startsWith("META-INF/"))
        .contains(SHADED + "jsqlparser/parser/CCJSqlParser.class");
    assertThat(read(parserJar, "META-INF/maven/dev.jdbcgovernor/jdbc-governor-parser/pom.xml"))
        .contains("<artifactId>caffeine")
        .doesNotContain("<artifactId>jsqlparser");
  }

  private static List<String> filesOf(String path) throws IOException {
    try (JarFile jar = new JarFile(path)) {
      return jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }

  private static String moduleNameOf(String path) throws IOException {
    try (JarFile jar = new JarFile(path)) {
      return jar.getManifest().getMainAttributes().getValue("Automatic-Module-Name");
    }
  }

  private static String read(String file) throws IOException {
    return read(ALL_JAR.toString(), file);
  }

  private static String read(String path, String file) throws IOException {
    try (JarFile jar = new JarFile(path)) {
      return new String(jar.getInputStream(jar.getEntry(file)).readAllBytes(), UTF_8);
    }
  }
}
