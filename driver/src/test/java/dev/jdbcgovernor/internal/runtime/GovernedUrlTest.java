package dev.jdbcgovernor.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.Mode;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GovernedUrlTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:governor:postgresql://h/d?governor.rules=r                     | jdbc:postgresql://h/d         | r
          jdbc:governor:postgresql://h/d?governor.rules=r&a=1                 | jdbc:postgresql://h/d?a=1     | r
          jdbc:governor:postgresql://h/d?a=1&governor.rules=r&b=2             | jdbc:postgresql://h/d?a=1&b=2 | r
          jdbc:governor:postgresql://h/d?governor.mode=off&governor.rules=r&a | jdbc:postgresql://h/d?a       | r
          jdbc:postgresql://h/d?governor.rules=my%20c++.yaml                  | jdbc:postgresql://h/d         | my c++.yaml
          jdbc:governor:h2:mem:x;GOVERNOR.RULES=R&D/r;MODE=MySQL              | jdbc:h2:mem:x;MODE=MySQL      | R&D/r
          jdbc:governor:h2:mem:x?governor.rules=C:\\r;MODE=MySQL              | jdbc:h2:mem:x;MODE=MySQL      | C:\\r
          jdbc:governor:h2:mem:x;governor.rules=r&governor.mode=off           | jdbc:h2:mem:x                 | r
          jdbc:governor:jdbc:h2:mem:x;governor.rules=classpath:r              | jdbc:h2:mem:x                 | classpath:r
          """)
  void settingsAreTakenOutAndTheRestIsKept(String url, String inner, String rules)
      throws SQLException {
    assertThat(GovernedUrl.isOurs(url)).isTrue();
    assertThat(GovernedUrl.parse(url).inner()).isEqualTo(inner);
    assertThat(GovernedUrl.parse(url).settings()).containsEntry("governor.rules", rules);
  }

  @Test
  void aHostNamedGovernorIsNoSetting() {
    assertThat(
            GovernedUrl.isOurs("jdbc:postgresql://governor.internal/governor.db?user=governor.x"))
        .isFalse();
  }

  @Test
  void theUrlBeatsPropertiesWhichBeatTheSystemWhichBeatsTheEnvironment() throws SQLException {
    Properties defaults = new Properties();
    defaults.setProperty("governor.warehouse", "properties");
    Properties properties = new Properties(defaults);
    properties.put("governor.rules", "properties");
    properties.put("governor.pool_size", 7);
    Properties system = new Properties();
    system.putAll(Map.of("governor.warehouse", "system", "governor.application_name", "system"));
    Map<String, String> environment =
        Map.of(
            "GOVERNOR_APPLICATION_NAME", "env", "GOVERNOR_MODE", "Observe", "GOVERNOR_PORT", "1");

    assertThat(Settings.resolve(Map.of("governor.rules", "url"), properties, system, environment))
        .isEqualTo(
            new Settings(
                "url",
                null,
                Mode.OBSERVE,
                "properties",
                false,
                "system",
                7,
                null,
                10,
                false,
                null));
  }
}
