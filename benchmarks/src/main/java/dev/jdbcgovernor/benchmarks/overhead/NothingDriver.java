package dev.jdbcgovernor.benchmarks.overhead;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.logging.Logger;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.dynamic.scaffold.subclass.ConstructorStrategy;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.MethodCall;
import net.bytebuddy.implementation.StubMethod;
import org.jspecify.annotations.Nullable;

/**
 * A driver whose statements do nothing, so that all the time measured is a wrapper's. Behind it is
 * a real H2 database, which answers whatever a wrapper asks for itself: the governor therefore
 * resolves names and keeps statistics, as it does in production.
 */
public final class NothingDriver implements Driver {
  static final String PREFIX = "jdbc:nothing:";

  private static final MethodHandle NEW_CONNECTION =
      complete(
          NothingConnection.class,
          MethodCall.invokeSelf().onField("real").withAllArguments(),
          Connection.class);
  private static final MethodHandle NEW_STATEMENT =
      complete(NothingStatement.class, StubMethod.INSTANCE, Connection.class, boolean.class);
  private static final MethodHandle NEW_ROWS =
      complete(NoRows.class, StubMethod.INSTANCE, Statement.class);

  /** Forwards to H2 all but the workloads' statements and the calls that surround them. */
  public abstract static class NothingConnection implements Connection {
    protected final Connection real;

    protected NothingConnection(Connection real) {
      this.real = real;
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
      if (sql.equals(Shop.LOOKUP)) {
        return statement(false);
      }
      return sql.equals(Shop.YIELDING_LOOKUP) ? statement(true) : real.prepareStatement(sql);
    }

    @Override
    public Statement createStatement() {
      return statement(false);
    }

    @Override
    public boolean getAutoCommit() {
      return true;
    }

    @Override
    public void clearWarnings() {}

    private NothingStatement statement(boolean yields) {
      try {
        return (NothingStatement) NEW_STATEMENT.invokeExact((Connection) this, yields);
      } catch (Throwable e) {
        throw new LinkageError("Could not make a statement", e);
      }
    }
  }

  /** Every method that is not written here returns null, zero or false. */
  public abstract static class NothingStatement implements PreparedStatement {
    private final Connection connection;
    private final boolean yields;

    protected NothingStatement(Connection connection, boolean yields) {
      this.connection = connection;
      this.yields = yields;
    }

    @Override
    public ResultSet executeQuery(String sql) {
      return executeQuery();
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck") // Leaves the processor, as a real statement does.
    public ResultSet executeQuery() {
      if (yields) {
        Thread.yield();
      }
      try {
        return (NoRows) NEW_ROWS.invokeExact((Statement) this);
      } catch (Throwable e) {
        throw new LinkageError("Could not make a result", e);
      }
    }

    @Override
    public Connection getConnection() {
      return connection;
    }

    @Override
    public int getUpdateCount() {
      return -1;
    }
  }

  /** Empty, and like H2's own result says that it is not computed lazily. */
  public abstract static class NoRows implements ResultSet {
    private final Statement statement;

    protected NoRows(Statement statement) {
      this.statement = statement;
    }

    @Override
    public Statement getStatement() {
      return statement;
    }

    @Override
    public <T> T unwrap(Class<T> type) {
      return type.cast(this);
    }

    public NoRows getResult() {
      return this;
    }

    public boolean isLazy() {
      return false;
    }
  }

  /** Generates the abstract methods: a dynamic proxy would box arguments, and stop inlining. */
  private static MethodHandle complete(Class<?> base, Implementation rest, Class<?>... parameters) {
    Class<?> type =
        new ByteBuddy()
            .subclass(base, ConstructorStrategy.Default.IMITATE_SUPER_CLASS_OPENING)
            .method(isAbstract())
            .intercept(rest)
            .make()
            .load(base.getClassLoader())
            .getLoaded();
    try {
      return MethodHandles.publicLookup()
          .findConstructor(type, MethodType.methodType(void.class, parameters))
          .asType(MethodType.methodType(base, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Could not complete " + base, e);
    }
  }

  @Override
  public @Nullable Connection connect(String url, Properties info) throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    Connection real = DriverManager.getConnection("jdbc:" + url.substring(PREFIX.length()), info);
    try {
      return (NothingConnection) NEW_CONNECTION.invokeExact(real);
    } catch (Throwable e) {
      throw new LinkageError("Could not make a connection", e);
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) {
    return new DriverPropertyInfo[0];
  }

  @Override
  public int getMajorVersion() {
    return 1;
  }

  @Override
  public int getMinorVersion() {
    return 0;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getGlobal();
  }
}
