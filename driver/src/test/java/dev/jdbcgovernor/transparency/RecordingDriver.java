package dev.jdbcgovernor.transparency;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A driver with no database: its objects record each call and answer as they are told. */
final class RecordingDriver implements AutoCloseable {
  /** Marks this driver's objects, so that {@code unwrap} can find them. */
  public interface Stub {}

  @SuppressWarnings("ArrayRecordComponent") // Calls are compared by is(), never by equals().
  record Call(Object receiver, Method method, Object[] arguments) {
    boolean is(Method expected, Object[] expectedArguments) {
      return method.equals(expected) && Arrays.deepEquals(arguments, expectedArguments);
    }
  }

  private static final Set<Class<?>> STUBBED_RESULTS =
      Set.of(
          Connection.class,
          Statement.class,
          PreparedStatement.class,
          CallableStatement.class,
          ResultSet.class,
          DatabaseMetaData.class);

  private final String url = "jdbc:recording:" + UUID.randomUUID();
  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final Map<Method, Run.Call<?>> answers = new ConcurrentHashMap<>();
  private final Driver driver = stub(Driver.class);

  RecordingDriver() throws SQLException {
    DriverManager.registerDriver(driver);
  }

  String url() {
    return url;
  }

  List<Call> calls() {
    return List.copyOf(calls);
  }

  /** From now on, every object of this driver answers {@code method} this way. */
  void answer(Method method, Run.Call<?> answer) {
    answers.put(method, answer);
  }

  void forgetAnswers() {
    answers.clear();
  }

  <T> T stub(Class<T> type) {
    Class<?>[] interfaces = {type, Stub.class};
    return type.cast(Proxy.newProxyInstance(Stub.class.getClassLoader(), interfaces, this::handle));
  }

  private Object handle(Object receiver, Method method, Object[] nullIfEmpty) throws Exception {
    Object[] arguments = nullIfEmpty == null ? new Object[0] : nullIfEmpty;
    if (method.getDeclaringClass() == Object.class) {
      return switch (method.getName()) {
        case "equals" -> receiver == arguments[0];
        case "hashCode" -> System.identityHashCode(receiver);
        default -> "stub " + receiver.getClass().getInterfaces()[0].getSimpleName();
      };
    }
    calls.add(new Call(receiver, method, arguments));
    Run.Call<?> answer = answers.get(method);
    return answer != null ? answer.call() : ordinaryAnswer(receiver, method, arguments);
  }

  private Object ordinaryAnswer(Object receiver, Method method, Object[] arguments)
      throws SQLException {
    return switch (method.getName()) {
      case "acceptsURL" -> url.equals(arguments[0]);
      case "connect" -> url.equals(arguments[0]) ? stub(Connection.class) : null;
      case "getURL" -> url;
      case "getDatabaseProductName", "getDriverName", "getUserName" -> "recording";
      case "getAutoCommit", "isValid" -> true;
      case "isWrapperFor" -> ((Class<?>) arguments[0]).isInstance(receiver);
      case "unwrap" -> {
        if (!((Class<?>) arguments[0]).isInstance(receiver)) {
          throw new SQLException("Not a wrapper for " + arguments[0]);
        }
        yield receiver;
      }
      default -> emptyValueOf(method.getReturnType());
    };
  }

  private Object emptyValueOf(Class<?> type) {
    if (STUBBED_RESULTS.contains(type)) {
      return stub(type);
    }
    boolean hasZero = type.isPrimitive() && type != void.class;
    return hasZero
        ? java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(type, 1), 0)
        : null;
  }

  @Override
  public void close() throws SQLException {
    DriverManager.deregisterDriver(driver);
  }
}
