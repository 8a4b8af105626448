package dev.jdbcgovernor.cli;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.jdbcgovernor.GovernorMXBean;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.sql.SQLException;
import java.util.Map;
import java.util.TreeMap;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Reaches an application on this machine through JMX, in the way that jconsole does. */
final class JvmOption {
  @Option(
      names = "--pid",
      paramLabel = "PID",
      description = "A JVM of this machine and user, in place of a fleet. jps lists them.")
  private @Nullable Long pid;

  /** Gets the JVM's governors by the names of their rules. There is at least one. */
  interface Request<T> {
    T ask(Map<String, GovernorMXBean> governors) throws SQLException, CommandException;
  }

  boolean isGiven() {
    return pid != null;
  }

  @SuppressWarnings(
      "BanJNDI") // The address comes from a JVM of the same user, and never from input.
  <T> T ask(Request<T> request) throws SQLException, CommandException {
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      throw new CommandException("--pid needs a JDK, and this Java lacks its module jdk.attach");
    }
    try (JMXConnector connector =
        JMXConnectorFactory.connect(Attach.addressOf(String.valueOf(pid)))) {
      MBeanServerConnection server = connector.getMBeanServerConnection();
      Map<String, GovernorMXBean> governors = new TreeMap<>();
      for (ObjectName name :
          server.queryNames(new ObjectName("dev.jdbcgovernor:type=Governor,*"), null)) {
        String copy = name.getKeyProperty("copy");
        governors.put(
            ObjectName.unquote(name.getKeyProperty("rules")) + (copy == null ? "" : " " + copy),
            JMX.newMXBeanProxy(server, name, GovernorMXBean.class));
      }
      if (governors.isEmpty()) {
        throw new CommandException("the JVM " + pid + " has no governed connection or pool open");
      }
      return request.ask(governors);
    } catch (IOException | JMException e) {
      throw new CommandException("cannot ask the JVM " + pid + ": " + e.getMessage());
    } catch (UndeclaredThrowableException e) {
      throw new CommandException("cannot ask the JVM " + pid + ": " + e.getCause());
    }
  }

  /** It is a class of its own, so that the other commands load without the JDK's module. */
  private static final class Attach {
    private Attach() {}

    static JMXServiceURL addressOf(String pid) throws IOException, CommandException {
      // Attaching sends a signal, which would end a process that is no JVM.
      if (VirtualMachine.list().stream().noneMatch(jvm -> jvm.id().equals(pid))) {
        throw new CommandException(
            "this user has no JVM with the process id " + pid + "; jps lists them");
      }
      try {
        VirtualMachine jvm = VirtualMachine.attach(pid);
        try {
          return new JMXServiceURL(jvm.startLocalManagementAgent());
        } finally {
          jvm.detach();
        }
      } catch (AttachNotSupportedException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
  }
}
