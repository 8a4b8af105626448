package dev.jdbcgovernor.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the code to the tables of docs/architecture.md. This module is built last, and reads the
 * others' classes.
 */
class BoundariesTest {
  private static final String INTERNAL = "dev.jdbcgovernor.internal.";

  private static JavaClasses classesOf(String module) {
    JavaClasses classes =
        new ClassFileImporter().importPath(Manual.ROOT.resolve(module).resolve("target/classes"));
    assertThat(classes).as("the classes of %s; build from the project's root", module).isNotEmpty();
    return classes;
  }

  private static void usesOnly(String module, String packages) {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            ("java.. org.jspecify.. com.google.errorprone.. " + packages).split(" ", -1))
        .check(classesOf(module));
  }

  @Test
  void theCoreHasFewDependencies() {
    usesOnly("parser", INTERNAL + "sql.. net.sf.jsqlparser.. com.github.benmanes..");
    usesOnly(
        "governance",
        "dev.jdbcgovernor.rules "
            + INTERNAL
            + ". com.github.benmanes.. io.github.resilience4j.. org.HdrHistogram org.snakeyaml..");
    usesOnly(
        "driver",
        "dev.jdbcgovernor.. javax.sql.. javax.management.. com.github.benmanes.. com.zaxxer.. org.HdrHistogram io.github.resilience4j.. org.postgresql.. io.opentelemetry..");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parser", "governance", "integrations/redis"})
  void knowsNothingOfJdbc(String module) {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql", "javax.sql")
        .check(classesOf(module));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "integrations/micrometer",
        "integrations/spring-boot-starter",
        "integrations/cli",
        "examples/demo",
        "examples/spring-app"
      })
  void usesOnlyThePublicApi(String module) {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage(INTERNAL + ".")
        .check(classesOf(module));
  }

  @Test
  void redisImplementsOneSeam() {
    usesOnly(
        "integrations/redis",
        INTERNAL
            + "redis "
            + INTERNAL
            + "fleet "
            + INTERNAL
            + "concurrent "
            + INTERNAL
            + "sql "
            + INTERNAL
            + "statistics com.google.gson.. io.lettuce.. io.netty..");
  }

  @Test
  void metersNeedNoSpring() {
    usesOnly(
        "integrations/micrometer",
        "dev.jdbcgovernor dev.jdbcgovernor.rules dev.jdbcgovernor.micrometer io.micrometer..");
  }

  @Test
  void governancesPackagesHaveNoCycle() {
    slices().matching(INTERNAL + "(*)").should().beFreeOfCycles().check(classesOf("governance"));
  }

  @Test
  void eachPackageOfTheDriverUsesOnlyTheLayersBelowIt() throws IOException {
    JavaClasses driver = classesOf("driver");
    List<String> above = new ArrayList<>();
    for (List<String> layer : layersFromTheTop()) {
      above.addAll(layer);
      for (String own : layer) {
        noClasses()
            .that()
            .resideInAPackage(own)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(
                above.stream().filter(other -> !other.equals(own)).toArray(String[]::new))
            .check(driver);
      }
    }
    classes()
        .that()
        .resideInAPackage(INTERNAL + ".")
        .should()
        .resideInAnyPackage(above.toArray(String[]::new))
        .check(driver);
  }

  @Test
  void onlyTheVendorsPackageNamesADatabase() {
    noClasses()
        .that()
        .resideOutsideOfPackage(INTERNAL + "vendor..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(INTERNAL + "vendor.*")
        .check(classesOf("driver"));
  }

  private static List<List<String>> layersFromTheTop() throws IOException {
    String table =
        Manual.read("docs/architecture.md")
            .split("## The driver's packages", 2)[1]
            .split("\n## ", 2)[0];
    return table
        .lines()
        .filter(line -> line.startsWith("| `"))
        .map(
            row ->
                Pattern.compile("`(\\w+)`")
                    .matcher(row.split("\\|", 3)[1])
                    .results()
                    .map(name -> INTERNAL + name.group(1) + "..")
                    .toList())
        .toList();
  }
}
