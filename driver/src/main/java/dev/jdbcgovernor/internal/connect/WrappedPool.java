package dev.jdbcgovernor.internal.connect;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.admission.Limits;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.database.ConnectionSource;
import dev.jdbcgovernor.internal.execution.PhysicalConnection;
import dev.jdbcgovernor.internal.execution.QueueScope;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.offload.OffloadTarget;
import dev.jdbcgovernor.internal.replay.ConnectionRecorder;
import dev.jdbcgovernor.internal.replay.DeferredConnection;
import dev.jdbcgovernor.internal.replay.FixedConnection;
import dev.jdbcgovernor.internal.replay.Lender;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.runtime.RulesSource;
import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.internal.vendor.Vendors;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A DataSource under the governor, with what has been learned about its connections. */
public final class WrappedPool extends PoolUsage implements Lender, Session.Pool {

  /** Known once a first connection has been seen. */
  private record Profile(
      DataSourceContext dataSource, SessionContext context, Class<?> connectionType) {}

  private static final long RETRY_SPACING = TimeUnit.MILLISECONDS.toNanos(1);
  private static final long MAX_RETRY_DELAY = TimeUnit.MILLISECONDS.toNanos(200);

  private final AtomicLong nextRetry = new AtomicLong(System.nanoTime());
  private final PoolAccess pool;
  private final Settings settings;
  private final RuntimeLease lease;
  private final @Nullable OffloadTarget serverless;
  private final KnownAnswers answers = new KnownAnswers();
  private final Set<Object> acceptedCalls = ConcurrentHashMap.newKeySet();
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Profile profile;
  private volatile boolean diverged;
  private boolean closed;

  /**
   * Reads the rules, and opens no connection.
   *
   * @param second the second endpoint, where it is not given by URL
   */
  public WrappedPool(
      DataSource dataSource, Settings settings, RulesSource rules, @Nullable DataSource second)
      throws SQLException {
    if (PoolAccess.routes(dataSource)) {
      throw PoolAccess.routesToSeveral();
    }
    this.pool = new PoolAccess(dataSource);
    this.settings = settings;
    this.serverless = pool.serverlessTarget(settings, second);
    this.lease =
        RuntimeLease.take(
            rules.in(settings.fleet()), settings.warehouse(), settings.mode(), serverless != null);
  }

  /** What the pool's own URL sets, where that has the prefix. */
  public static Map<String, String> settingsOf(DataSource dataSource) throws SQLException {
    return new PoolAccess(dataSource).prefixSettings();
  }

  public Connection getConnection() throws SQLException {
    DeferredConnection link = new DeferredConnection(this, profile == null ? null : newSession());
    if (lease.warehouse().observesOnly()) {
      link.connect();
    }
    return new GovernedConnection(link);
  }

  /** A connection of another user is not like the pool's others, and is opened at once. */
  public Connection getConnection(String user, String password) throws SQLException {
    Connection connection = pool.borrow(user, password);
    try {
      Vendor vendor = Vendors.of(connection);
      Class<?> type = connectionType(vendor, connection);
      PhysicalConnection backend = backendOf(connection, vendor, type);
      ConnectionSource source = new BorrowedConnections(() -> pool.borrow(user, password), type);
      DataSourceContext dataSource =
          new DataSourceContext(
              settings, lease.runtime(), lease.warehouse(), vendor, backend.report(), source, null);
      Session session = new Session(dataSource, () -> null, backend.report().context());
      session.attach(connection, backend, connection.getAutoCommit());
      return new GovernedConnection(new FixedConnection(connection, session, dataSource::close));
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  public Governor.Scope enterQueue(String queue) throws SQLException {
    return QueueScope.enter(lease.warehouse(), queue);
  }

  @Override
  public boolean seesReturns() {
    return true;
  }

  public Governor governor() {
    return lease.runtime().governor();
  }

  public String warehouse() {
    return lease.warehouse().name();
  }

  public void close() {
    lock.lock();
    try {
      Profile known = profile;
      if (!closed && known != null) {
        known.dataSource().close();
      }
      if (!closed) {
        lease.releaseForGood();
      }
      closed = true;
    } finally {
      lock.unlock();
    }
  }

  @Override
  public Session newSession() throws SQLException {
    Profile known = profile();
    return new Session(known.dataSource(), this, known.context());
  }

  @Override
  public Connection lend(Session session) throws SQLException {
    Profile known = profile();
    Connection connection = pool.borrow();
    try {
      PhysicalConnection backend =
          backendOf(connection, known.dataSource().vendor(), known.connectionType());
      if (!backend.report().database().equals(known.dataSource().report().database())) {
        throw PoolAccess.routesToSeveral();
      }
      session.attach(connection, backend, connection.getAutoCommit());
      return connection;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public Connection governed(Connection borrowed, Session session) {
    return new GovernedConnection(new FixedConnection(borrowed, session, () -> {}));
  }

  @Override
  public void takeBack(Session session) {
    if (session.detach() && !diverged) {
      diverged = true;
    }
  }

  /**
   * Threads that retry a refusal at once would keep the pool's spare connections to themselves. So
   * past a thousand refusals a second they are slowed down here, where they hold none.
   */
  @Override
  public void returned(Session session) {
    if (session.wasRefusedForPool()) {
      long now = System.nanoTime();
      long turn =
          nextRetry.updateAndGet(
              next -> now + Math.min(Math.max(next - now, 0) + RETRY_SPACING, MAX_RETRY_DELAY));
      LockSupport.parkNanos(turn - RETRY_SPACING - now);
    }
  }

  @Override
  public @Nullable Object answer(Method getter, @Nullable Object[] arguments) throws SQLException {
    Vendor vendor = profile().dataSource().vendor();
    return answers.get(getter, arguments, vendor, pool);
  }

  @Override
  public boolean hasDiverged() {
    return diverged;
  }

  @Override
  public Set<Object> acceptedCalls() {
    return acceptedCalls;
  }

  @Override
  public PoolUsage share() {
    return this;
  }

  @Override
  protected int size() {
    return settings.poolSize() != UNKNOWN_SIZE ? settings.poolSize() : pool.maximumSize();
  }

  @Override
  protected boolean isProtectedUnder(Limits limits) {
    return true;
  }

  @Override
  protected String remedy() {
    return "This statement would have waited while holding a connection that an earlier one"
        + " borrowed. Make it the first on its connection, or enlarge the pool";
  }

  /** Racing first users each borrow, so that a pool that is down fails them all in one timeout. */
  private Profile profile() throws SQLException {
    Profile known = profile;
    if (known != null) {
      return known;
    }
    try (Connection connection = pool.borrow()) {
      lock.lock();
      try {
        known = profile;
        if (known == null) {
          known = learnFrom(connection);
          profile = known;
        }
        return known;
      } finally {
        lock.unlock();
      }
    }
  }

  private Profile learnFrom(Connection connection) throws SQLException {
    if (closed) {
      throw new SQLException("The DataSource has been closed", "08003");
    }
    Vendor vendor = Vendors.of(connection);
    Class<?> type = connectionType(vendor, connection);
    SessionReport report = backendOf(connection, vendor, type).report();
    answers.learnUsualOnes(vendor, connection);
    acceptedCalls.addAll(ConnectionRecorder.evidentlyAccepted(connection));
    ConnectionSource outside = report.isPrivate() ? null : pool.sourceOutsidePool(vendor);
    ConnectionSource source =
        outside != null ? outside : new BorrowedConnections(pool::borrow, type);
    return new Profile(
        new DataSourceContext(
            settings, lease.runtime(), lease.warehouse(), vendor, report, source, serverless),
        report.context(),
        type);
  }

  private static Class<?> connectionType(Vendor vendor, Connection connection) {
    for (String name : vendor.connectionTypes()) {
      Class<?> type = Reflection.wrappedType(connection, name);
      if (type != null) {
        return type;
      }
    }
    return Connection.class;
  }

  private static PhysicalConnection backendOf(Connection connection, Vendor vendor, Class<?> type) {
    return PhysicalConnection.of(
        BorrowedConnections.identityOf(connection, type), vendor, connection);
  }
}
