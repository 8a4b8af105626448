package dev.jdbcgovernor.quarkus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import io.quarkus.test.common.QuarkusTestResource;
import io.quarkus.test.common.QuarkusTestResourceLifecycleManager;
import io.quarkus.test.junit.QuarkusTest;
import jakarta.inject.Inject;
import jakarta.transaction.UserTransaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Starts Quarkus with the settings that the manual shows. */
@QuarkusTest
@QuarkusTestResource(QuarkusSettingsTest.Shop.class)
class QuarkusSettingsTest {
  @Inject DataSource dataSource;
  @Inject UserTransaction transaction;

  /** The application's database. */
  public static class Shop implements QuarkusTestResourceLifecycleManager {
    @Override
    public Map<String, String> start() {
      try {
        TestDatabase db = Engine.POSTGRESQL.create();
        db.execute("CREATE TABLE orders (id int)", "CREATE TABLE audit (id int)");
        return Map.of(
            "shop.database", db.url().substring("jdbc:postgresql://".length()),
            "quarkus.datasource.username", db.user(),
            "quarkus.datasource.password", db.password());
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    /** The server ends with the JVM. */
    @Override
    public void stop() {}
  }

  private int update(String sql) throws SQLException {
    try (Connection connection = dataSource.getConnection();
        Statement statement = connection.createStatement()) {
      return statement.executeUpdate(sql);
    }
  }

  @Test
  void theManualShowsTheseSettings() throws IOException {
    assertThat(Files.readString(Path.of("../../docs/connecting.md")))
        .contains(Files.readString(Path.of("src/test/resources/application.properties")));
  }

  @Test
  void theRulesApply() {
    assertThatThrownBy(() -> update("INSERT INTO audit SELECT id FROM orders"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("reports");
  }

  @Test
  void theTransactionManagerDecidesWhatIsKept() throws Exception {
    transaction.begin();
    update("INSERT INTO audit VALUES (1), (2)");
    transaction.rollback();
    transaction.begin();
    update("INSERT INTO audit VALUES (3)");
    transaction.commit();

    assertThat(update("DELETE FROM audit")).isOne();
  }
}
