package dev.jdbcgovernor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.internal.runtime.Settings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Redis module is not on this class path. */
class FleetSettingsTest {
  private static final String URL = "jdbc:governor:h2:mem:";

  @Test
  void aFleetWithoutItsModuleIsAnError() {
    assertThatThrownBy(
            () -> DriverManager.getConnection(URL + ";governor.fleet=redis://:s3cret@127.0.0.1:1"))
        .isInstanceOf(SQLException.class)
        .hasMessage(
            "governor.fleet is set, but dev.jdbcgovernor:jdbc-governor-redis is not on the class path");
  }

  @Test
  void aPrefixMustBeAPlainName() {
    assertThatThrownBy(() -> DriverManager.getConnection(URL + ";governor.fleet_prefix=shop *"))
        .isInstanceOf(SQLException.class)
        .hasMessageStartingWith("governor.fleet_prefix must be");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "redis://:s3cret@127.0.0.1:1",
        "REDISS://shop:s3cret@127.0.0.1",
        "redis-sentinel://s3cret@127.0.0.1#main",
        "redis:/:s3cret@127.0.0.1",
        "classpath:redis://:s3/cret@127.0.0.1",
        "valkey://:s3cret@127.0.0.1",
        "jdbc:postgresql://127.0.0.1/shop?password=s3cret"
      })
  void aUriInTheWrongSettingIsRefusedAndNotRepeated(String uri) {
    for (String key : Settings.KEYS) {
      boolean takesIt =
          key.equals(Settings.FLEET)
              || (key.equals(Settings.SERVERLESS_URL) && uri.startsWith("jdbc:"));
      Properties properties = new Properties();
      properties.setProperty(key, uri);
      if (!takesIt) {
        assertThatThrownBy(() -> DriverManager.getConnection(URL, properties).close(), key)
            .hasMessageStartingWith(key)
            .hasMessageNotContaining("cret")
            .hasNoCause();
      }
    }
  }

  @Test
  void aUriThatRunsIntoItsKeyIsNotRepeated() {
    Properties properties = new Properties();
    properties.setProperty("governor.fleet:redis://:s3cret@127.0.0.1", "");

    assertThatThrownBy(() -> DriverManager.getConnection(URL, properties))
        .hasMessageStartingWith("unknown setting \"governor.fleet")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aFallbackFileAloneIsAMistake() {
    assertThatThrownBy(() -> DriverManager.getConnection(URL + ";governor.fallback_rules=a.yaml"))
        .hasMessageStartingWith("governor.fallback_rules needs governor.rules=fleet");
  }

  @Test
  void withoutAFleetThereAreNoMembers() throws SQLException {
    try (Connection connection = DriverManager.getConnection(URL)) {
      FleetSnapshot fleet = Governor.of(connection).getFleet();
      assertThat(fleet.state()).isEqualTo(FleetSnapshot.State.NONE);
      assertThat(fleet.members()).isEmpty();
    }
  }
}
