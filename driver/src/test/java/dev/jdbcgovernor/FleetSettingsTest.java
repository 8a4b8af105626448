package dev.jdbcgovernor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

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

  @Test
  void withoutAFleetThereAreNoMembers() throws SQLException {
    try (Connection connection = DriverManager.getConnection(URL)) {
      FleetSnapshot fleet = Governor.of(connection).getFleet();
      assertThat(fleet.state()).isEqualTo(FleetSnapshot.State.NONE);
      assertThat(fleet.members()).isEmpty();
    }
  }
}
