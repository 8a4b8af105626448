package dev.jdbcgovernor.internal.connect;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.admission.PoolGate;
import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.database.ConnectionSource;
import dev.jdbcgovernor.internal.execution.PhysicalConnection;
import dev.jdbcgovernor.internal.execution.QueueScope;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.execution.SessionPool;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.offload.OffloadPool;
import dev.jdbcgovernor.internal.offload.OffloadTarget;
import dev.jdbcgovernor.internal.replay.ConnectionHandle;
import dev.jdbcgovernor.internal.replay.FixedConnection;
import dev.jdbcgovernor.internal.replay.ReturnableConnection;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.runtime.RulesSource;
import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.internal.vendor.Vendors;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A DataSource under the governor. It borrows on the caller's thread, as the application asks. */
public final class WrappedPool {
  /** A routing DataSource may have one for each tenant. */
  private static final int MAX_DATABASES = 1000;

  private record DatabaseKey(Class<?> vendor, String server, String database, String catalog) {}

  private record Newest(DatabaseKey key, PooledDatabase database) {}

  private final PoolAccess pool;
  private final Settings settings;
  private final RuntimeLease lease;
  private final ConnectionQueues queues;

  /** Null where borrows cannot be counted. */
  private final @Nullable GatedPool gated;

  private final @Nullable OffloadPool offloadPool;
  private final Cache<DatabaseKey, PooledDatabase> databases =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_DATABASES)
          .removalListener(
              (@Nullable DatabaseKey key, @Nullable PooledDatabase gone, RemovalCause cause) ->
                  requireNonNull(gone).close())
          .build();
  private final ReentrantLock lock = new ReentrantLock();

  /** What the pool's last new connection unwrapped to. */
  private volatile Class<?> connectionType = Connection.class;

  /** Most pools reach one database, and their borrows need not ask the cache. */
  private volatile @Nullable Newest newest;

  @GuardedBy("lock")
  private boolean closed;

  /**
   * Reads the rules, and opens no connection.
   *
   * @param secondEndpoint null unless the second endpoint is given as a DataSource
   */
  public WrappedPool(
      DataSource dataSource,
      Settings settings,
      RulesSource rules,
      @Nullable DataSource secondEndpoint)
      throws SQLException {
    PoolKind.requireWrappable(dataSource);
    this.pool = PoolAccess.of(dataSource, settings.poolSize());
    this.settings = settings;
    OffloadTarget target = pool.offloadTarget(settings, secondEndpoint);
    this.lease =
        RuntimeLease.take(
            rules.with(settings), settings.warehouse(), settings.mode(), target != null);
    // The second endpoint's connections would lack what such a pool does for each caller.
    if (target != null && pool.kind() == PoolKind.CALLER_DEPENDENT) {
      Log.write(
          Level.WARNING,
          "No statement is offloaded, because the wrapped DataSource routes or overrides getConnection");
    }
    this.offloadPool =
        target == null || pool.kind() == PoolKind.CALLER_DEPENDENT
            ? null
            : OffloadPool.join(target);
    this.queues = new ConnectionQueues(lease.warehouse());
    this.gated = pool.lendsUntilClose() ? new GatedPool(pool, lease.warehouse()) : null;
    if (gated != null) {
      lease.runtime().poolGates().add(gated.gate());
    }
  }

  /** What the pool's own URL sets, where that has the prefix. */
  public static Map<String, String> settingsOf(DataSource dataSource) throws SQLException {
    return PoolAccess.of(dataSource).prefixSettings();
  }

  public Connection getConnection() throws SQLException {
    return lease.warehouse().ruleset().governsConnections()
        ? queues.open(this::borrow, pool.kind() != PoolKind.CALLER_DEPENDENT)
        : borrow();
  }

  public Connection getConnection(String user, String password) throws SQLException {
    return lease.warehouse().ruleset().governsConnections()
        ? queues.open(() -> borrow(user, password), false)
        : borrow(user, password);
  }

  private GovernedConnection borrow() throws SQLException {
    Borrow borrow = gated == null ? null : gated.enter();
    Connection connection = connectionFor(borrow, true);
    try {
      PhysicalConnection physical = physicalOf(connection);
      ConnectionHandle handle =
          handleOf(
              connection, physical, databaseOf(physical), borrow != null && borrow.isProvisional());
      GovernedConnection governed = GovernedConnection.of(handle, offloadPool);
      handle.session().borrowState().setRevoker(new BorrowRevoker(pool, handle, governed));
      handle.session().borrowState().setBorrow(borrow);
      return governed;
    } catch (SQLException | RuntimeException | Error e) {
      if (borrow != null) {
        borrow.discard();
      }
      connection.close();
      throw e;
    }
  }

  /** A connection of another user is not like the pool's others, so it is never given back. */
  private GovernedConnection borrow(String user, String password) throws SQLException {
    Connection connection = pool.borrow(user, password);
    try {
      PhysicalConnection physical = physicalOf(connection);
      DataSourceContext context =
          contextOf(physical, borrowing(() -> pool.borrow(user, password), physical));
      Session session = new Session(context, SessionPool.NONE);
      session.attach(connection, physical);
      return GovernedConnection.of(new FixedConnection(connection, session, context::close), null);
    } catch (RuntimeException | Error e) {
      connection.close();
      throw e;
    }
  }

  public Governor.Scope enterQueue(String queue) throws SQLException {
    return QueueScope.enter(lease.warehouse(), queue);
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
      if (!closed) {
        closed = true;
        newest = null;
        if (gated != null) {
          gated.close();
          lease.runtime().poolGates().remove(gated.gate());
        }
        databases.invalidateAll();
        if (offloadPool != null) {
          offloadPool.leave();
        }
        lease.releaseForGood();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Borrows a connection in place of one that the session has given back. */
  Connection borrowFor(Session session) throws SQLException {
    Borrow borrow = gated == null ? null : gated.enterAgain(requireNonNull(session.borrow()));
    Connection connection = connectionFor(borrow, false);
    session.attach(connection, physicalOf(connection));
    session.borrowState().setBorrow(borrow);
    return connection;
  }

  /** Null if the pool has none. */
  @Nullable PoolGate gate() {
    return gated == null ? null : gated.gate();
  }

  private Connection connectionFor(@Nullable Borrow borrow, boolean first) throws SQLException {
    return gated == null || borrow == null ? pool.borrow() : gated.borrow(borrow, first);
  }

  /**
   * @param provisional whether the gate may ask for the connection back
   */
  private ConnectionHandle handleOf(
      Connection connection,
      PhysicalConnection physical,
      PooledDatabase database,
      boolean provisional) {
    Warehouse.Ruleset rules = lease.warehouse().ruleset();
    if (pool.kind() == PoolKind.INTERCHANGEABLE
        && (provisional || rules.holdsBack() || offloadPool != null)) {
      return new ReturnableConnection(database, database.context(), connection, physical);
    }
    Session session = new Session(database.context(), database);
    session.attach(connection, physical);
    // Such a pool may have set a tenant's schema. Asking costs a query, so only a rule justifies
    // it.
    if (pool.kind() == PoolKind.CALLER_DEPENDENT
        && !pool.routes()
        && rules.classifiers().needsTables()) {
      session.distrustContext();
    }
    return new FixedConnection(connection, session, () -> database.afterClose(session));
  }

  /** A pool's connection is a new object at each borrow, but the driver's inside it is not. */
  private PhysicalConnection physicalOf(Connection connection) {
    PhysicalConnection known = PhysicalConnection.find(unwrap(connection, connectionType));
    if (known != null) {
      return known;
    }
    Vendor vendor = Vendors.of(connection);
    Class<?> type =
        vendor.connectionTypes().stream()
            .<@Nullable Class<?>>map(name -> Reflection.wrappedType(connection, name))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(Connection.class);
    connectionType = type;
    return PhysicalConnection.of(unwrap(connection, type), vendor);
  }

  private static Connection unwrap(Connection connection, Class<?> type) {
    try {
      return connection.unwrap(type) instanceof Connection inner ? inner : connection;
    } catch (SQLException | RuntimeException cannotUnwrap) {
      return connection;
    }
  }

  private PooledDatabase databaseOf(PhysicalConnection physical) throws SQLException {
    DatabaseKey key = keyOf(physical);
    Newest last = newest;
    PooledDatabase known =
        last != null && last.key().equals(key) ? last.database() : databases.getIfPresent(key);
    if (known != null) {
      return known;
    }
    lock.lock();
    try {
      if (closed) {
        throw new SQLException("The DataSource has been closed", "08003");
      }
      known = databases.getIfPresent(key);
      if (known == null) {
        PoolAccess target = pool.presentTarget();
        ConnectionSource outside =
            physical.report().isPrivate() ? null : target.sourceOutsidePool(physical.vendor());
        DataSourceContext context =
            contextOf(physical, new PoolSource(target, outside, borrowing(pool::borrow, physical)));
        known = new PooledDatabase(this, context, target);
        databases.put(key, known);
        newest = new Newest(key, known);
      }
      return known;
    } finally {
      lock.unlock();
    }
  }

  /** A plain pool keeps its database through a failover, though the server is then another. */
  private DatabaseKey keyOf(PhysicalConnection physical) {
    SessionReport report = physical.report();
    boolean plain = pool.kind() == PoolKind.INTERCHANGEABLE;
    return new DatabaseKey(
        physical.vendor().getClass(),
        plain ? "" : report.server(),
        report.database(),
        plain ? "" : report.context().catalog());
  }

  private DataSourceContext contextOf(PhysicalConnection physical, ConnectionSource source) {
    return new DataSourceContext(
        settings, lease.runtime(), lease.warehouse(), physical.vendor(), physical.report(), source);
  }

  /**
   * On a thread of ours, a DataSource may route elsewhere, or hand out a connection that is in use.
   */
  private ConnectionSource borrowing(SqlSupplier<Connection> dataSource, PhysicalConnection like) {
    DatabaseKey wanted = keyOf(like);
    return new BorrowedConnections(
        () -> {
          Connection connection = dataSource.get();
          PhysicalConnection physical = physicalOf(connection);
          if (physical.isInUse()) {
            // It is neither used nor closed, since either could end the application's transaction.
            throw new SQLException("The DataSource hands out one connection to all", "08004");
          }
          if (!keyOf(physical).equals(wanted)) {
            connection.close();
            throw new SQLException(
                "The DataSource leads to another database on this thread", "08004");
          }
          return connection;
        });
  }
}
