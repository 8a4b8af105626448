package dev.jdbcgovernor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** The process that a {@link MemberJvm} starts: one request a line in, one answer a line out. */
final class MemberMain {
  private final String url;
  private final Properties properties;
  private final Connection first;
  private final Map<String, Executor> threads = new ConcurrentHashMap<>();
  private final Map<String, Connection> connections = new ConcurrentHashMap<>();

  private final List<Thread> load = new ArrayList<>();
  private final AtomicLong completed = new AtomicLong();
  private final BlockingQueue<String> failures = new ArrayBlockingQueue<>(20);
  private volatile boolean loading;

  private MemberMain(String url, Properties properties) throws SQLException {
    this.url = url;
    this.properties = properties;
    this.first = DriverManager.getConnection(url, properties);
  }

  public static void main(String[] arguments) throws IOException, SQLException {
    Properties properties = new Properties();
    for (int i = 1; i < arguments.length; i++) {
      String[] pair = arguments[i].split("=", 2);
      properties.setProperty(pair[0], pair[1]);
    }
    MemberMain member = new MemberMain(arguments[0], properties);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      List<List<String>> request = decode(line);
      member.serve(request.get(0).get(0), request.get(1));
    }
    System.exit(0);
  }

  static String encode(List<List<String>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(v -> "," + URLEncoder.encode(v, UTF_8)).collect(joining()))
        .collect(joining(";"));
  }

  static List<List<String>> decode(String line) {
    return Arrays.stream(line.split(";", -1))
        .map(row -> Arrays.stream(row.split(",", -1)).skip(1))
        .map(row -> row.map(value -> URLDecoder.decode(value, UTF_8)).toList())
        .toList();
  }

  private void serve(String id, List<String> request) {
    switch (request.get(0)) {
      case "sql" ->
          threads
              .computeIfAbsent(request.get(1), name -> Executors.newSingleThreadExecutor())
              .execute(() -> answer(id, () -> run(connection(request.get(1)), request.get(2))));
      case "load" ->
          answer(
              id,
              () ->
                  startLoad(Integer.parseInt(request.get(1)), request.subList(2, request.size())));
      case "completed" -> answer(id, () -> List.of(List.of(completed.toString())));
      case "stop" -> answer(id, this::stopLoad);
      default -> answer(id, () -> List.of(fleet(request.get(1))));
    }
  }

  private static void answer(String id, Callable<List<List<String>>> work) {
    List<List<String>> rows = new ArrayList<>();
    try {
      rows.addAll(work.call());
      rows.add(0, List.of(id));
    } catch (SQLException e) {
      rows.add(List.of(id, String.valueOf(e.getSQLState()), String.valueOf(e.getMessage())));
    } catch (Exception e) {
      rows.add(List.of(id, "", e.toString()));
    }
    System.out.println(encode(rows));
  }

  private Connection connection(String name) throws SQLException {
    Connection connection = connections.get(name);
    if (connection == null) {
      connection = DriverManager.getConnection(url, properties);
      connections.put(name, connection);
    }
    return connection;
  }

  private static List<List<String>> run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      if (!statement.execute(sql)) {
        return List.of(List.of("" + statement.getUpdateCount()));
      }
      List<List<String>> rows = new ArrayList<>();
      ResultSet results = statement.getResultSet();
      while (results.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          row.add(String.valueOf(results.getString(i)));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  private List<List<String>> startLoad(int count, List<String> statements) throws SQLException {
    loading = true;
    for (int i = 0; i < count; i++) {
      Connection connection = DriverManager.getConnection(url, properties);
      Thread thread = new Thread(() -> repeat(connection, statements));
      load.add(thread);
      thread.start();
    }
    return List.of();
  }

  private void repeat(Connection connection, List<String> statements) {
    try (connection) {
      while (loading) {
        for (String sql : statements) {
          run(connection, sql);
        }
        completed.incrementAndGet();
      }
    } catch (SQLException | RuntimeException e) {
      failures.offer(e.toString());
    }
  }

  private List<List<String>> stopLoad() throws InterruptedException {
    loading = false;
    for (Thread thread : load) {
      thread.join();
    }
    load.clear();
    List<String> seen = new ArrayList<>();
    failures.drainTo(seen);
    return List.of(seen);
  }

  /** By reflection, because the driver's own tests depend on this module. */
  private List<String> fleet(String component) throws ReflectiveOperationException {
    Class<?> type = Class.forName("dev.jdbcgovernor.Governor");
    Object governor = type.getMethod("of", Connection.class).invoke(null, first);
    Object fleet = type.getMethod("getFleet").invoke(governor);
    Object value = fleet.getClass().getMethod(component).invoke(fleet);
    return value instanceof List<?> list
        ? list.stream().map(String::valueOf).toList()
        : List.of(String.valueOf(value));
  }
}
