package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.database.ConnectionSource;
import dev.jdbcgovernor.internal.execution.PhysicalConnection;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.execution.SessionPool;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.offload.OffloadPool;
import dev.jdbcgovernor.internal.offload.OffloadTarget;
import dev.jdbcgovernor.internal.replay.FixedConnection;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.runtime.GovernedUrl;
import dev.jdbcgovernor.internal.runtime.InnerDrivers;
import dev.jdbcgovernor.internal.runtime.RulesSource;
import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.internal.runtime.StartupLog;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.internal.vendor.Vendors;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Properties;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens a connection by the URL prefix. */
public final class PrefixConnector {
  private PrefixConnector() {}

  public static Connection connect(String url, Properties given) throws SQLException {
    GovernedUrl parts = GovernedUrl.parse(url);
    Settings settings = Settings.resolve(parts.settings(), given);
    Properties properties = GovernedUrl.innerProperties(given);
    Driver driver = InnerDrivers.find(parts);
    if (settings.mode() == Mode.OFF) {
      StartupLog.off();
    }
    // A wrapped pool's URL may have the prefix as well, and our own connections are not governed.
    if (settings.mode() == Mode.OFF || Worker.opensOwnConnections()) {
      return open(driver, parts, properties);
    }
    WarmUp.begin();
    OffloadTarget serverless =
        OffloadTarget.of(settings, parts.inner(), () -> properties, OffloadTarget.SetUp.NONE);
    RuntimeLease lease =
        RuntimeLease.take(
            RulesSource.at(settings.rulesLocation()).with(settings),
            settings.warehouse(),
            settings.mode(),
            serverless != null);
    Cleanup cleanup = new Cleanup().add(lease::release);
    try {
      PrefixPool.Member member =
          PrefixPool.memberOfCaller(parts.inner(), given, settings.poolSize());
      SqlSupplier<Connection> opener = () -> open(driver, parts, properties);
      Connection connection = member == null ? opener.get() : member.open(opener);
      if (member != null) {
        cleanup.add(member::closed);
      }
      return govern(
          connection,
          settings,
          lease,
          serverless,
          member == null ? SessionPool.NONE : member,
          cleanup,
          vendor ->
              ConnectionSource.through(
                  driver,
                  vendor::urlForOwnConnection,
                  parts.inner(),
                  () -> Settings.flatten(properties)));
    } catch (SQLException | RuntimeException | Error e) {
      cleanup.run();
      throw e;
    }
  }

  private static Connection govern(
      Connection connection,
      Settings settings,
      RuntimeLease lease,
      @Nullable OffloadTarget serverless,
      SessionPool pool,
      Cleanup cleanup,
      Function<Vendor, ConnectionSource> ownSource)
      throws SQLException {
    try {
      PhysicalConnection physical = PhysicalConnection.of(connection, Vendors.of(connection));
      cleanup.add(() -> PhysicalConnection.forget(connection));
      SessionReport report = physical.report();
      ConnectionSource source =
          report.isPrivate() ? new SameConnection(connection) : ownSource.apply(physical.vendor());
      DataSourceContext context =
          new DataSourceContext(
              settings, lease.runtime(), lease.warehouse(), physical.vendor(), report, source);
      cleanup.add(context::close);
      OffloadPool offloadPool = serverless == null ? null : OffloadPool.join(serverless);
      if (offloadPool != null) {
        cleanup.add(offloadPool::leave);
      }
      Session session = new Session(context, pool);
      session.attach(connection, physical);
      return GovernedConnection.of(new FixedConnection(connection, session, cleanup), offloadPool);
    } catch (RuntimeException | Error e) {
      connection.close();
      throw e;
    }
  }

  private static Connection open(Driver driver, GovernedUrl url, Properties properties)
      throws SQLException {
    // A copy, since some drivers take entries out.
    Connection connection = driver.connect(url.inner(), Settings.flatten(properties));
    if (connection == null) {
      throw InnerDrivers.missing(url);
    }
    return connection;
  }

  /** Only the application's connection can see a private database, and nobody can race it there. */
  private record SameConnection(Connection connection) implements ConnectionSource {
    @Override
    public Connection open() {
      return connection;
    }

    @Override
    public boolean isExclusive() {
      return false;
    }

    @Override
    public void close(Connection borrowed) {}
  }

  /** What to undo when the connection closes, or fails to open; last first. */
  private static final class Cleanup implements Runnable {
    private final Deque<Runnable> steps = new ArrayDeque<>();

    Cleanup add(Runnable step) {
      steps.push(step);
      return this;
    }

    @Override
    public void run() {
      steps.forEach(Runnable::run);
    }
  }
}
