package dev.jdbcgovernor.transparency;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.support.WayIn;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Another thread closes a statement, and the driver has not finished closing it. */
class ConcurrentCloseTest {
  @Test
  void anExecutionMeanwhileGetsTheDriversAnswer() throws Exception {
    try (RecordingDriver driver = new RecordingDriver();
        Connection connection =
            DriverManager.getConnection(
                WayIn.prefixed(driver.url()),
                Samples.properties(
                    "governor.rules", WayIn.writeRules(Rules.ONE_SLOT.yaml()).toString()))) {
      Statement statement = connection.createStatement();
      CountDownLatch closing = new CountDownLatch(1);
      CountDownLatch executed = new CountDownLatch(1);
      SQLException ofDriver = new SQLException("closed", "55000");
      driver.answer(
          Statement.class.getMethod("close"),
          () -> {
            closing.countDown();
            return executed.await(20, TimeUnit.SECONDS);
          });
      driver.answer(
          Statement.class.getMethod("execute", String.class),
          () -> {
            throw ofDriver;
          });
      Future<?> closer =
          Run.inBackground(
              () -> {
                statement.close();
                return true;
              });
      closing.await();

      try {
        assertThatThrownBy(() -> statement.execute("SELECT id FROM sample")).isSameAs(ofDriver);
      } finally {
        executed.countDown();
        closer.get();
        driver.forgetAnswers();
      }
    }
  }
}
