package dev.jdbcgovernor.operating;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.tools.attach.VirtualMachine;
import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.GovernorMXBean;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.ShopSql;
import dev.jdbcgovernor.support.Sql;
import dev.jdbcgovernor.testing.Poll;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.Stream;
import javax.management.JMX;
import javax.management.MBeanParameterInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** This JVM is the operator's, and the application runs in another. */
class SecondProcessTest {
  @TempDir Path folder;

  /** Runs one statement twice, says how each ended, and stays until its input ends. */
  static final class Application {
    public static void main(String[] args) throws Exception {
      try (Connection connection = DriverManager.getConnection(args[0])) {
        for (int i = 0; i < 2; i++) {
          try {
            System.out.println(
                "got " + ShopSql.run(connection, "SELECT count(*) FROM system_range(1, 3)"));
          } catch (SQLException e) {
            System.out.println("failed " + e.getSQLState());
          }
        }
        System.in.readAllBytes();
      }
    }
  }

  @Test
  void cancelsThroughJmxAndChangesALimitThroughTheFile() throws Exception {
    Path rules =
        Files.writeString(
            folder.resolve("rules.yaml"),
            "queues: {default_queue: {max_concurrency: 0, queue_timeout_ms: -1}}\n");
    String url = "jdbc:governor:h2:mem:;governor.rules=" + rules;
    Path output = folder.resolve("output");
    Process application =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.rmi.server.hostname=127.0.0.1",
                "-cp",
                System.getProperty("java.class.path"),
                Application.class.getName(),
                url)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      Poll.holds(() -> assertThat(output).content().contains("JDBC Governor is in mode"));
      try (JMXConnector jmx = attach(application);
          Connection tool = DriverManager.getConnection(url + ";governor.admin=true")) {
        MBeanServerConnection server = jmx.getMBeanServerConnection();
        ObjectName name =
            new ObjectName(
                "dev.jdbcgovernor:type=Governor,rules=" + ObjectName.quote(rules.toString()));
        Poll.holds(() -> assertThat(server.isRegistered(name)).isTrue());
        GovernorMXBean remote = JMX.newMXBeanProxy(server, name, GovernorMXBean.class);
        long id =
            Poll.until(
                    "a waiter",
                    remote::getActivity,
                    all -> !all.isEmpty() && all.get(0).status().equals("QUEUE"))
                .get(0)
                .queryId();

        assertThat(Operator.failureOf(() -> Sql.run(tool, "GOVERNOR CANCEL " + id)).getMessage())
            .contains("JMX");
        remote.cancel(id);
        Poll.holds(() -> assertThat(output).content().contains("failed 57014"));
        Sql.run(tool, "CALL hg_set_query_queue_property('default_queue', 'max_concurrency', 1)");
        Poll.holds(() -> assertThat(output).content().contains("got 3"));

        assertThat(remote.getQueryLog().get(0).queryId()).isEqualTo(id);
        assertThat(remote.getDigests()).extracting(DigestSnapshot::calls).containsExactly(2L);
        assertThat(remote.execute("CALL hg_create_query_queue('q')")).isEmpty();
        assertThat(remote.setQueueProperty("init_warehouse", "q", "max_queue_size", "8")).isEmpty();
        assertThat(remote.getQueues())
            .extracting(QueueSnapshot::maxQueueSize)
            .containsExactly(-1, 8);
        assertThat(Operator.stateOf(() -> remote.execute("DROP TABLE items"))).isEqualTo("42601");
        assertThat(Operator.stateOf(() -> remote.cancel(id))).isEqualTo("42704");
        assertThat(
                Stream.of(server.getMBeanInfo(name).getOperations())
                    .flatMap(operation -> Stream.of(operation.getSignature())))
            .extracting(MBeanParameterInfo::getName)
            .containsExactlyInAnyOrder("script", "queryId", "warehouse", "queue", "key", "value");
      }
    } finally {
      application.destroyForcibly().waitFor();
    }
  }

  @SuppressWarnings("BanJNDI") // The address is that of the test's own process.
  private static JMXConnector attach(Process process) throws Exception {
    VirtualMachine machine = VirtualMachine.attach(String.valueOf(process.pid()));
    try {
      return JMXConnectorFactory.connect(new JMXServiceURL(machine.startLocalManagementAgent()));
    } finally {
      machine.detach();
    }
  }
}
