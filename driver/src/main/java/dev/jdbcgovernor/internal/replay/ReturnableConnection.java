package dev.jdbcgovernor.internal.replay;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.execution.PhysicalConnection;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.execution.SessionPool;
import dev.jdbcgovernor.internal.runtime.DataSourceContext;
import dev.jdbcgovernor.internal.util.Log;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.internal.util.SqlConsumer;
import dev.jdbcgovernor.internal.util.SqlFunction;
import dev.jdbcgovernor.internal.util.SqlRunnable;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A pooled connection that goes back to its pool while its first statement waits or is offloaded.
 * Afterwards another is borrowed, and the calls made so far are repeated on it.
 *
 * <p>Whatever cannot be repeated <em>pins</em> the connection: an execution, a call that failed, a
 * driver's object in the application's hands, or a call from another thread. So only the borrowing
 * thread ever records calls or gives the connection back, and it needs no lock for that. The
 * connection is away only inside that thread's {@code execute} call. A call from another thread
 * then waits, as it would wait for a driver that is executing; {@code cancel} and {@code close} do
 * not.
 */
public final class ReturnableConnection implements ConnectionHandle, SessionPool {
  private enum State {
    RETURNABLE,
    PINNED,
    AWAY,
    /** It was closed while it was away, or no other connection could take its place. */
    LOST
  }

  /** Frameworks have one or two open before their first execution. */
  private static final int MAX_STATEMENTS = 100;

  private final ConnectionPool pool;
  private final Session session;
  private final Thread owner = Thread.currentThread();

  // Only the borrower uses these.
  private final List<RecordedStatement<?>> statements = new ArrayList<>(1);
  private final ConnectionLog log;

  /** Records calls until it is pinned. Threads that race each make one, which does no harm. */
  private @Nullable Connection recorder;

  /** It changes only under this object's lock. */
  private volatile State state;

  /** A write of {@code state} publishes it. */
  private Connection real;

  /** Complete unless the connection is away. */
  @GuardedBy("this")
  private @Nullable CompletableFuture<?> back;

  @GuardedBy("this")
  private boolean closed;

  public ReturnableConnection(
      ConnectionPool pool,
      DataSourceContext dataSource,
      Connection real,
      PhysicalConnection physical) {
    this.pool = pool;
    this.real = real;
    this.session = new Session(dataSource, this);
    session.attach(real, physical);
    this.log = new ConnectionLog(session);
    // Giving it back would roll back a transaction that an earlier borrower has left open.
    this.state = session.inTransaction() ? State.PINNED : State.RETURNABLE;
  }

  @Override
  public boolean canGiveBack() {
    if (state != State.RETURNABLE || Thread.currentThread() != owner) {
      return false;
    }
    for (RecordedStatement<?> statement : statements) {
      if (!statement.isClosed() && !statement.isRepeatable()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean giveBack() {
    if (!canGiveBack() || !leave()) {
      return false;
    }
    if (!succeeds(() -> log.undoOn(real))
        && succeeds(() -> log.repeatOn(real, pool.tracked(real, session)))) {
      // The next borrower must not get this session's settings, so the session keeps the
      // connection.
      comeBack(real, State.PINNED);
      return false;
    }
    // A connection on which both fail is broken, and the pool handles that as after any close.
    statements.forEach(RecordedStatement::closeUntilReopened);
    putBack(real);
    return true;
  }

  @Override
  public boolean borrowAgain() throws SQLException {
    if (state != State.AWAY || Thread.currentThread() != owner) {
      return false;
    }
    Connection next = null;
    try {
      if (!session.isClosed()) {
        next = borrowAndRepeat();
      }
    } finally {
      comeBack(next, State.RETURNABLE);
    }
    if (state == State.LOST) {
      throw lost();
    }
    return true;
  }

  @Override
  public void pin() throws SQLException {
    while (!tryPin()) {
      if (state == State.LOST) {
        throw lost();
      }
      if (!borrowAgain()) {
        awaitReturn();
      }
    }
  }

  @Override
  public void end(SqlConsumer<Connection> how) throws SQLException {
    boolean first;
    boolean present;
    synchronized (this) {
      first = !closed;
      closed = true;
      present = tryPin();
    }
    session.close();
    // If it is away, its thread now stops waiting, and closes whatever it has borrowed.
    if (present && first) {
      session.detach();
      try {
        how.accept(real);
      } finally {
        pool.afterClose(session);
      }
    } else if (present) {
      how.accept(real);
    }
  }

  @Override
  public synchronized @Nullable Connection replace(Connection substitute) {
    if (closed || !tryPin()) {
      return null;
    }
    closed = true;
    Connection taken = real;
    real = substitute;
    state = State.PINNED;
    return taken;
  }

  @Override
  public Session session() {
    return session;
  }

  @Override
  public Connection target() {
    if (state == State.PINNED) {
      return real;
    }
    Connection known = recorder;
    if (known == null) {
      known = Reflection.forwardingProxy(Connection.class, this::call);
      recorder = known;
    }
    return known;
  }

  @Override
  public Connection pinned() throws SQLException {
    pin();
    return real;
  }

  @Override
  public @Nullable Connection pinnedIfPresent() {
    return tryPin() ? real : null;
  }

  @Override
  public boolean isReturnable() {
    return state != State.PINNED;
  }

  @Override
  public <T extends @Nullable Object> T make(SqlFunction<Connection, T> maker) throws SQLException {
    beforeCall();
    try {
      return maker.apply(real);
    } catch (SQLException | RuntimeException e) {
      pin();
      throw e;
    }
  }

  @Override
  public <T> SqlSupplier<T> follow(T first, SqlFunction<Connection, T> maker) {
    Following<Connection, T> following = new Following<>(real, first, maker);
    return () -> make(following::on);
  }

  @Override
  public <S extends Statement> RecordedStatement<S> record(SqlFunction<Connection, S> maker)
      throws SQLException {
    RecordedStatement<S> statement = new RecordedStatement<>(session, maker, make(maker), this);
    if (state == State.RETURNABLE) {
      statements.removeIf(RecordedStatement::isClosed);
      statements.add(statement);
      if (statements.size() > MAX_STATEMENTS) {
        pin();
      }
    }
    return statement;
  }

  @Override
  public PoolUsage usage() {
    return pool.usage();
  }

  @Override
  public boolean seesReturns() {
    return true;
  }

  @Override
  public void beforeCall() throws SQLException {
    if (Thread.currentThread() != owner || state == State.LOST) {
      pin();
    } else {
      borrowAgain();
    }
  }

  /** As {@link #beforeCall}, for a call that must not wait. Returns false if it is not there. */
  boolean isPresent() {
    return (Thread.currentThread() == owner && state == State.RETURNABLE) || tryPin();
  }

  private @Nullable Object call(Method method, @Nullable Object[] arguments) throws SQLException {
    String name = method.getName();
    if (name.equals("toString")) {
      return real.toString();
    }
    if (name.equals("isClosed") && !isPresent()) {
      return session.isClosed();
    }
    // Nothing ran on a lost connection, and a failing rollback would hide why the statement failed.
    if (name.equals("rollback") && state == State.LOST) {
      return null;
    }
    if (name.equals("isValid") && state == State.LOST) {
      return false;
    }
    try {
      beforeCall();
    } catch (SQLException e) {
      throw name.equals("setClientInfo")
          ? new SQLClientInfoException(e.getMessage(), e.getSQLState(), Map.of(), e)
          : e;
    }
    // Some drivers bind names and options as they prepare, so the order of these calls matters.
    boolean changesPreparing =
        name.equals("setSchema") || name.equals("setCatalog") || name.equals("setHoldability");
    if (state == State.PINNED
        || !log.accepts(method)
        || (changesPreparing && !statements.stream().allMatch(RecordedStatement::isClosed))) {
      return Reflection.invoke(pinned(), method, arguments);
    }
    return make(connection -> Optional.ofNullable(log.callAndRecord(connection, method, arguments)))
        .orElse(null);
  }

  private Connection borrowAndRepeat() throws SQLException {
    Connection next = pool.borrow(session);
    try {
      log.repeatOn(next, pool.tracked(next, session));
      statements.forEach(statement -> statement.reopenOn(next));
      return next;
    } catch (SQLException | RuntimeException | Error e) {
      returnToPool(next);
      throw e;
    }
  }

  private void returnToPool(Connection unused) {
    succeeds(() -> log.undoOn(unused));
    putBack(unused);
  }

  private void putBack(Connection unused) {
    session.detach();
    succeeds(unused::close);
    Borrow borrow = session.borrow();
    if (borrow != null) {
      borrow.discard();
    }
  }

  private boolean tryPin() {
    if (state == State.RETURNABLE) {
      synchronized (this) {
        if (state == State.RETURNABLE) {
          state = State.PINNED;
        }
      }
    }
    return state == State.PINNED;
  }

  private synchronized boolean leave() {
    if (state != State.RETURNABLE) {
      return false;
    }
    back = new CompletableFuture<>();
    state = State.AWAY;
    return true;
  }

  /** Of a closer and this thread, whichever comes second closes the connection. */
  private void comeBack(@Nullable Connection next, State wanted) {
    CompletableFuture<?> waiting;
    synchronized (this) {
      real = Objects.requireNonNullElse(next, real);
      state = next == null || closed ? State.LOST : wanted;
      waiting = requireNonNull(back);
    }
    if (state == State.LOST) {
      session.close();
      if (next != null) {
        returnToPool(next);
      }
    }
    waiting.complete(null);
  }

  private void awaitReturn() {
    CompletableFuture<?> waiting;
    synchronized (this) {
      waiting = requireNonNull(back);
    }
    waiting.join();
  }

  private static SQLException lost() {
    return new SQLNonTransientConnectionException("The connection is closed", "08003");
  }

  private static boolean succeeds(SqlRunnable step) {
    try {
      step.run();
      return true;
    } catch (SQLException | RuntimeException e) {
      Log.write(Level.DEBUG, "Could not prepare a connection for its pool: " + Log.codeOf(e));
      return false;
    }
  }
}
