package dev.jdbcgovernor.internal.connect;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.GovernorMXBean;
import dev.jdbcgovernor.internal.util.Log;
import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.jspecify.annotations.Nullable;

/** A governor in JMX, with names for the parameters that a console asks for. */
final class ManagedGovernor extends StandardMBean {
  private static final Map<String, List<String>> PARAMETERS =
      Map.of(
          "execute", List.of("script"),
          "cancel", List.of("queryId"),
          "setQueueProperty", List.of("warehouse", "queue", "key", "value"));

  private ManagedGovernor(GovernorMXBean governor) {
    super(governor, GovernorMXBean.class, /* isMXBean= */ true);
  }

  /** Two sources can have one description, as have rules in code or copies in two class loaders. */
  static synchronized @Nullable ObjectName register(GovernorMXBean governor, String rules) {
    try {
      MBeanServer server = ManagementFactory.getPlatformMBeanServer();
      String name = "dev.jdbcgovernor:type=Governor,rules=" + ObjectName.quote(rules);
      ObjectName free = new ObjectName(name);
      for (int copy = 2; server.isRegistered(free); copy++) {
        free = new ObjectName(name + ",copy=" + copy);
      }
      server.registerMBean(new ManagedGovernor(governor), free);
      return free;
    } catch (JMException | SecurityException e) {
      Log.sometimes(
          Level.WARNING,
          ManagedGovernor.class,
          () -> "Could not register with JMX: " + Log.codeOf(e));
      return null;
    }
  }

  static void unregister(ObjectName name) {
    try {
      ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
    } catch (JMException gone) {
      Log.write(Level.DEBUG, name + " was no longer registered");
    }
  }

  @Override
  protected String getParameterName(
      MBeanOperationInfo operation, MBeanParameterInfo parameter, int index) {
    return requireNonNull(PARAMETERS.get(operation.getName())).get(index);
  }
}
