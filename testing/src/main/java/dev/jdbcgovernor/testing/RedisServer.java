package dev.jdbcgovernor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A throwaway Redis server or Sentinel on loopback. It saves nothing, so it restarts empty. */
public final class RedisServer implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final String STORE_PASSWORD = "changeit";
  private static final Lazy<RedisServer> SHARED = new Lazy<>(RedisServer::start);

  private final ServerHome home;
  private final Path program;
  private final List<String> arguments = new ArrayList<>();
  private final List<String> client = new ArrayList<>();

  private RedisServer() throws IOException {
    program = Binaries.find("redis-server", "redis-server");
    home = ServerHome.create("redis");
    client.add(Binaries.find("redis-cli", "redis-tools").toString());
    client.addAll(List.of("-h", HOST, "-p", "" + port(), "--no-auth-warning"));
  }

  /** One for the whole JVM, for tests that do it no harm. Give each fleet its own prefix. */
  public static RedisServer shared() {
    return SHARED.get();
  }

  /** Starts a server with these lines added to its configuration. */
  public static RedisServer start(String... configuration) throws IOException {
    return new RedisServer().serve(configuration);
  }

  public static RedisServer startWithPassword(String password) throws IOException {
    RedisServer redis = new RedisServer();
    redis.client.addAll(List.of("-a", password));
    return redis.serve("requirepass \"" + password + "\"");
  }

  /** Speaks only TLS, with a certificate that it signed itself: see {@link #trustOptions}. */
  public static RedisServer startWithTls() throws IOException {
    RedisServer redis = new RedisServer();
    redis.home.run(
        Binaries.find("openssl", "openssl"),
        ("req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 2 -subj /CN=redis"
                + " -addext subjectAltName=IP:"
                + HOST)
            .split(" "));
    redis.client.addAll(List.of("--tls", "--cacert", redis.home.resolve("cert.pem").toString()));
    return redis.serve(
        "port 0",
        "tls-port " + redis.port(),
        "tls-cert-file cert.pem",
        "tls-key-file key.pem",
        "tls-auth-clients no");
  }

  /** Starts a Sentinel that watches this server under that name, and decides alone. */
  public RedisServer startSentinel(String masterName) throws IOException {
    RedisServer sentinel = new RedisServer();
    sentinel.arguments.add("--sentinel");
    return sentinel.serve(
        "sentinel monitor %s %s %d 1".formatted(masterName, HOST, port()),
        "sentinel down-after-milliseconds " + masterName + " 1000",
        "sentinel failover-timeout " + masterName + " 3000");
  }

  public RedisServer startReplica() throws IOException {
    return start("replicaof " + HOST + " " + port());
  }

  public int port() {
    return home.port();
  }

  /** Its host and port. */
  public String address() {
    return HOST + ":" + port();
  }

  /** Without TLS or a password. */
  public String uri() {
    return "redis://" + address();
  }

  /** The options that make a JVM trust this server's certificate. */
  public String[] trustOptions() throws IOException, GeneralSecurityException {
    Path file = home.resolve("trust.p12");
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    try (InputStream pem = Files.newInputStream(home.resolve("cert.pem"));
        OutputStream out = Files.newOutputStream(file)) {
      store.setCertificateEntry(
          "redis", CertificateFactory.getInstance("X.509").generateCertificate(pem));
      store.store(out, STORE_PASSWORD.toCharArray());
    }
    return new String[] {
      "-Djavax.net.ssl.trustStore=" + file, "-Djavax.net.ssl.trustStorePassword=" + STORE_PASSWORD
    };
  }

  /** Runs one command, and returns what {@code redis-cli} prints. */
  public String call(String... command) throws IOException {
    List<String> line = new ArrayList<>(client);
    line.addAll(List.of(command));
    Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
    try (InputStream output = process.getInputStream()) {
      return new String(output.readAllBytes(), UTF_8).strip();
    }
  }

  /** Kills it. */
  public void stop() throws IOException {
    home.stop();
  }

  /** Kills it if it runs, and starts it again on the same port with no data. */
  public void restart() throws IOException {
    home.stop();
    home.serve("KILL", this::ping, program, arguments.toArray(String[]::new));
  }

  /** Its connections stay open, and get no answer until {@link #thaw}. */
  public void freeze() throws IOException {
    home.signal("STOP");
  }

  public void thaw() throws IOException {
    home.signal("CONT");
  }

  @Override
  public void close() throws IOException {
    stop();
  }

  private RedisServer serve(String... configuration) throws IOException {
    String common = "bind %s\nport %d\nsave \"\"\nrepl-diskless-sync-delay 0\n";
    Path file =
        home.write(
            "redis.conf", common.formatted(HOST, port()) + String.join("\n", configuration) + "\n");
    arguments.add(0, file.toString());
    restart();
    return this;
  }

  private void ping() throws SQLException {
    try {
      String answer = call("PING");
      if (!answer.equals("PONG")) {
        throw new SQLException(answer);
      }
    } catch (IOException e) {
      throw new SQLException(e);
    }
  }
}
