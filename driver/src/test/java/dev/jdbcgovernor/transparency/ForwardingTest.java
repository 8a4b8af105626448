package dev.jdbcgovernor.transparency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.jdbc.GovernedConnection;
import dev.jdbcgovernor.internal.replay.ConnectionPool;
import dev.jdbcgovernor.internal.replay.ReturnableConnection;
import dev.jdbcgovernor.internal.util.Reflection;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Matrix;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Calls every method of the JDBC interfaces, default ones included, on the governor's objects, and
 * checks what arrives at a {@link RecordingDriver} and what comes back.
 */
class ForwardingTest {
  private static final String SQL = "SELECT id FROM sample";

  private static final List<Class<?>> INTERFACES =
      List.of(
          Connection.class,
          Statement.class,
          PreparedStatement.class,
          CallableStatement.class,
          ResultSet.class,
          DatabaseMetaData.class);

  /** {@code used}: whether the object, or its connection, has executed a statement. */
  record Setup(Class<?> type, WayIn way, Rules rules, boolean used) {

    @Override
    public String toString() {
      return "%s %s, %s, rules %s"
          .formatted(used ? "used" : "new", type.getSimpleName(), way, rules);
    }
  }

  private interface Check {
    void run(Subject subject, Method method) throws Exception;
  }

  static List<Setup> setups() {
    List<Setup> setups = new ArrayList<>();
    for (Class<?> type : INTERFACES) {
      for (WayIn way : WayIn.values()) {
        for (Rules rules : List.of(Rules.ONE_SLOT, Rules.NONE).subList(0, Matrix.size(1, 2))) {
          setups.add(new Setup(type, way, rules, true));
          if (type != ResultSet.class) {
            setups.add(new Setup(type, way, rules, false));
          }
        }
      }
    }
    return setups;
  }

  @ParameterizedTest
  @MethodSource("setups")
  void everyCallArrivesAndItsResultComesBack(Setup setup) {
    Predicate<Method> forwarded = method -> !leadsToParent(method);
    forEachMethod(setup, forwarded, (subject, method) -> checkCall(subject, method, true));
    forEachMethod(
        setup,
        forwarded.and(ForwardingTest::involvesBoolean),
        (subject, method) -> checkCall(subject, method, false));
  }

  @ParameterizedTest
  @MethodSource("setups")
  void everyExceptionComesBack(Setup setup) {
    forEachMethod(
        setup,
        method -> method.getExceptionTypes().length > 0 && !leadsToParent(method),
        (subject, method) -> {
          // The one class that every method may throw.
          SQLException failure = new SQLClientInfoException();
          Object[] arguments = new Samples(subject.driver, true).argumentsOf(method);
          Object target = subject.open();
          subject.driver.answer(
              method,
              () -> {
                throw failure;
              });

          assertThatThrownBy(() -> method.invoke(target, arguments)).cause().isSameAs(failure);
        });
  }

  static Stream<Setup> setupsThatReturnResults() {
    return setups().stream().filter(setup -> setup.type() != Connection.class);
  }

  @ParameterizedTest
  @MethodSource("setupsThatReturnResults")
  void everyNullComesBackAsNull(Setup setup) {
    forEachMethod(
        setup,
        method -> method.getReturnType() == ResultSet.class || method.getName().equals("getObject"),
        (subject, method) -> {
          Object[] arguments = new Samples(subject.driver, true).argumentsOf(method);
          Object target = subject.open();
          subject.driver.answer(method, () -> null);

          assertThat(method.invoke(target, arguments)).isNull();
        });
  }

  private static void checkCall(Subject subject, Method method, boolean flag) throws Exception {
    Setup setup = subject.setup;
    RecordingDriver driver = subject.driver;
    Samples samples = new Samples(driver, flag);
    Object[] arguments = samples.argumentsOf(method);
    Object answer = samples.resultOf(method);
    Object target = subject.open();
    driver.answer(method, () -> answer);
    int earlierCalls = driver.calls().size();

    Object result = method.invoke(target, arguments);

    if (method.getReturnType() != void.class) {
      assertThat(
              result instanceof Wrapper wrapper && result != answer
                  ? wrapper.unwrap(RecordingDriver.Stub.class)
                  : result)
          .as("result")
          .isEqualTo(answer);
    }
    long arrivals =
        driver.calls().stream()
            .skip(earlierCalls)
            .filter(call -> setup.type().isInstance(call.receiver()) && call.is(method, arguments))
            .count();
    boolean hasEffect =
        method.getReturnType() == void.class || method.getName().startsWith("execute");
    assertThat(arrivals)
        .as("calls that arrived with these arguments")
        .isBetween(1L, hasEffect ? 1L : Long.MAX_VALUE);
  }

  /** These answer with the governor's own objects, as {@link IdentityTest} checks. */
  private static boolean leadsToParent(Method method) {
    return method.getName().equals("getConnection") || method.getName().equals("getStatement");
  }

  private static boolean involvesBoolean(Method method) {
    return method.getReturnType() == boolean.class
        || List.of(method.getParameterTypes()).contains(boolean.class);
  }

  /** Gives each method a new subject, and reports all the methods that fail, not just the first. */
  private static void forEachMethod(Setup setup, Predicate<Method> filter, Check check) {
    Path rules = WayIn.writeRules(setup.rules().yaml());
    List<String> failures = new ArrayList<>();
    List<Method> methods = Stream.of(setup.type().getMethods()).filter(filter).toList();
    assertThat(methods).isNotEmpty();
    for (Method method : methods) {
      try (Subject subject = new Subject(setup, rules)) {
        check.run(subject, method);
      } catch (Exception | AssertionError e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        failures.add("%n%s: %s".formatted(method, cause.toString().replaceAll("\\s+", " ")));
      }
    }
    assertThat(failures).as("%s", setup).isEmpty();
  }

  /** A governed object in front of a driver of its own. */
  private static final class Subject implements AutoCloseable {
    private final Setup setup;
    private final Properties settings;
    private final RecordingDriver driver = new RecordingDriver();
    private GovernedDataSource dataSource;
    private Connection connection;

    Subject(Setup setup, Path rules) throws SQLException {
      this.setup = setup;
      this.settings = Samples.properties("governor.rules", rules.toString());
    }

    Object open() throws SQLException {
      if (setup.way() == WayIn.PREFIX) {
        connection = DriverManager.getConnection(WayIn.prefixed(driver.url()), settings);
      } else {
        dataSource = GovernedDataSource.wrap(driver.stub(DataSource.class), settings);
        if (setup.rules().isLimited()) {
          connection = returnable(dataSource.getConnection());
        } else {
          connection = dataSource.getConnection();
        }
      }
      Object target =
          switch (setup.type().getSimpleName()) {
            case "Connection" -> connection;
            case "Statement" -> connection.createStatement();
            case "PreparedStatement" -> connection.prepareStatement(SQL);
            case "CallableStatement" -> connection.prepareCall(SQL);
            case "ResultSet" -> connection.createStatement().executeQuery(SQL);
            default -> connection.getMetaData();
          };
      if (setup.used()) {
        use(target);
      }
      return target;
    }

    /** A stub is no known pool, and a real pool would answer some calls by itself. */
    private Connection returnable(Connection governed) {
      Session session = ((GovernedConnection) governed).session();
      Connection real = ((GovernedConnection) governed).pooledConnection();
      ConnectionPool unused = Reflection.proxy(ConnectionPool.class, (method, arguments) -> null);
      return GovernedConnection.of(
          new ReturnableConnection(unused, session.dataSource(), real, session.physical()), null);
    }

    /** Executes a statement, after which calls are no longer recorded. */
    void use(Object target) throws SQLException {
      if (target instanceof PreparedStatement prepared) {
        prepared.execute();
      } else if (target instanceof Statement statement) {
        statement.execute(SQL);
      } else {
        connection.createStatement().execute(SQL);
      }
    }

    @Override
    public void close() throws SQLException {
      try (driver;
          GovernedDataSource closedSecond = dataSource;
          Connection closedFirst = connection) {
        driver.forgetAnswers();
      }
    }
  }
}
