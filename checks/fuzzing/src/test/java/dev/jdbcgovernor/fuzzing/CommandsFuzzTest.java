package dev.jdbcgovernor.fuzzing;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.jdbcgovernor.CommandScript;
import dev.jdbcgovernor.internal.admin.CommandParser;
import dev.jdbcgovernor.internal.admin.ScriptPart;
import dev.jdbcgovernor.rules.RulesException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.provider.MethodSource;

class CommandsFuzzTest {
  private static final String WAREHOUSE = "init_warehouse";
  private static final Set<String> DOCUMENTED_STATES = Set.of("42601", "42883", "22023", "22004");

  /** A preview writes nothing, and takes a missing file for one without rules. */
  private static final Path NO_FILE = Path.of("target", "absent.yaml");

  @MethodSource("dev.jdbcgovernor.fuzzing.Inputs#commands")
  @FuzzTest
  void anyText(byte[] input) {
    String script = Inputs.text(input);
    ScriptPart.of(script, Inputs.dialect(input)).stream()
        .filter(ScriptPart::isCommand)
        .forEach(CommandsFuzzTest::isReadOrRefused);
    try {
      CommandScript.parse("script", script, WAREHOUSE).preview(NO_FILE);
    } catch (RulesException refused) {
      // One that names the file would mean that accepted commands wrote rules that cannot be read.
      assertThat(refused.getMessage()).startsWith("script");
    }
  }

  private static void isReadOrRefused(ScriptPart part) {
    try {
      CommandParser.parse(
          part, WAREHOUSE, index -> index % 3 == 0 ? Optional.empty() : Optional.of("p" + index));
    } catch (SQLException refused) {
      assertThat(DOCUMENTED_STATES).contains(refused.getSQLState());
    }
  }
}
