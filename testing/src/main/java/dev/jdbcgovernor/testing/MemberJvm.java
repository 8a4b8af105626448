package dev.jdbcgovernor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An application in a process of its own, with this JVM's class path, that runs the SQL it is sent.
 * Its connections have names, open at first use, and each has its own thread. It ends with this
 * JVM.
 *
 * <pre>{@code
 * try (MemberJvm member = MemberJvm.start(database, Map.of("governor.fleet", redis.uri()))) {
 *   member.run("a", "BEGIN");
 *   var rows = member.submit("a", "SELECT * FROM orders FOR UPDATE");
 * }
 * }</pre>
 */
public final class MemberJvm implements AutoCloseable {
  private static final int PATIENCE_SECONDS = 90;

  private final Process process;
  private final Path log;
  private final PrintStream requests;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<String, CompletableFuture<List<List<String>>>> pending =
      new ConcurrentHashMap<>();

  private MemberJvm(Process process, Path log) {
    this.process = process;
    this.log = log;
    this.requests = new PrintStream(process.getOutputStream(), true, UTF_8);
  }

  /**
   * Returns at once, so that several start side by side. It opens a first connection by itself, and
   * keeps it.
   *
   * @param settings {@code governor.*} and other connection properties
   */
  public static MemberJvm start(
      TestDatabase database, Map<String, String> settings, String... jvmOptions)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    command.addAll(List.of(jvmOptions));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.add(MemberMain.class.getName());
    command.add(database.url().replaceFirst("^jdbc:", "jdbc:governor:"));
    command.addAll(List.of("user=" + database.user(), "password=" + database.password()));
    settings.forEach((key, value) -> command.add(key + "=" + value));
    Path log = Files.createTempFile("jdbc-governor-member-", ".log");
    MemberJvm member =
        new MemberJvm(new ProcessBuilder(command).redirectError(log.toFile()).start(), log);
    Thread reader = new Thread(member::readAnswers, "member-" + member.process.pid());
    reader.setDaemon(true);
    reader.start();
    return member;
  }

  public long pid() {
    return process.pid();
  }

  /** Completes with the rows as text, or with the update count as one row. */
  public CompletableFuture<List<List<String>>> submit(String connection, String sql) {
    return send("sql", connection, sql);
  }

  public List<List<String>> run(String connection, String sql) throws SQLException {
    return await(submit(connection, sql));
  }

  /** Has that many more threads run these statements in turn, over and over. */
  public void startLoad(int threads, String... statements) throws SQLException {
    List<String> request = new ArrayList<>(List.of("load", "" + threads));
    request.addAll(List.of(statements));
    await(send(request.toArray(String[]::new)));
  }

  /** How many rounds the load has completed. */
  public long completed() throws SQLException {
    return Long.parseLong(await(send("completed")).get(0).get(0));
  }

  /** Waits for the load's threads to end, and returns the first of their failures. */
  public List<String> stopLoad() throws SQLException {
    return await(send("stop")).get(0);
  }

  /** The fleet's state as it sees it, such as {@code JOINED}. */
  public String state() throws SQLException {
    return await(send("fleet", "state")).get(0).get(0);
  }

  /** Its name in the fleet. */
  public String name() throws SQLException {
    return await(send("fleet", "member")).get(0).get(0);
  }

  public List<String> members() throws SQLException {
    return await(send("fleet", "members")).get(0);
  }

  /** What it has written to standard error, where its log goes. */
  public String log() throws IOException {
    return Files.readString(log);
  }

  /** As {@code kill -9}. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  public void freeze() throws IOException {
    Signals.send("STOP", process);
  }

  public void thaw() throws IOException {
    Signals.send("CONT", process);
  }

  @Override
  public void close() throws IOException {
    kill();
    Files.deleteIfExists(log);
  }

  /** Waits for what {@link #submit} returned, and throws its failure. */
  public static <T> T await(CompletableFuture<T> answer) throws SQLException {
    try {
      return answer.get(PATIENCE_SECONDS, SECONDS);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw new IllegalStateException(e);
    } catch (InterruptedException | TimeoutException e) {
      throw new IllegalStateException("The member did not answer", e);
    }
  }

  private CompletableFuture<List<List<String>>> send(String... request) {
    String id = "" + lastId.incrementAndGet();
    CompletableFuture<List<List<String>>> answer = new CompletableFuture<>();
    pending.put(id, answer);
    requests.println(MemberMain.encode(List.of(List.of(id), List.of(request))));
    if (requests.checkError()) {
      failPending();
    }
    return answer;
  }

  private void readAnswers() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      lines.lines().map(MemberMain::decode).forEach(this::complete);
    } catch (IOException | UncheckedIOException killed) {
      // The same as the end of its output.
    }
    failPending();
  }

  /** The first row is the request's id and, after a failure, its SQLState and message. */
  private void complete(List<List<String>> rows) {
    List<String> head = rows.get(0);
    CompletableFuture<List<List<String>>> answer = pending.remove(head.get(0));
    if (answer != null && head.size() == 1) {
      answer.complete(rows.subList(1, rows.size()));
    } else if (answer != null) {
      answer.completeExceptionally(new SQLException(head.get(2), head.get(1)));
    }
  }

  private void failPending() {
    String output;
    try {
      output = log();
    } catch (IOException closed) {
      output = "";
    }
    Exception ended = new IllegalStateException("The member has ended. Its log:\n" + output);
    pending.values().forEach(answer -> answer.completeExceptionally(ended));
  }
}
