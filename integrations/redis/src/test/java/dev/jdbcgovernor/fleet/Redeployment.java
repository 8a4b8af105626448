package dev.jdbcgovernor.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jdbcgovernor.FleetOperator;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.rules.RulesDocument;
import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;

/**
 * An application server. It runs an application in a class loader of its own, on a thread and a
 * DataSource that outlive it, and exits with 0 once that class loader has been collected.
 */
final class Redeployment {
  private Redeployment() {}

  /** Uses each of the Redis URIs as an operator and as a member. */
  public record Application(DataSource database, List<String> uris) implements Callable<Void> {
    @Override
    public Void call() throws Exception {
      byte[] rules = "queues: {default_queue: {max_concurrency: 1}}".getBytes(UTF_8);
      for (String uri : uris) {
        try (FleetOperator operator = FleetOperator.connect(uri, FleetOperator.DEFAULT_PREFIX)) {
          operator.push(RulesDocument.parse("rules.yaml", rules));
        }
        try (GovernedDataSource pool =
                GovernedDataSource.builder(database).rules("fleet").fleet(uri).build();
            Connection connection = pool.getConnection();
            Statement statement = connection.createStatement()) {
          statement.execute("SELECT count(*) FROM information_schema.tables");
          pool.governor().execute("CALL hg_create_query_queue('q')");
        }
      }
      return null;
    }
  }

  public static void main(String[] uris) throws Exception {
    WeakReference<ClassLoader> loader = deploy(uris);
    for (int tries = 0; tries < 100 && loader.get() != null; tries++) {
      Thread.sleep(200);
      System.gc();
    }
    System.out.println("Threads: " + Thread.getAllStackTraces().keySet());
    System.exit(loader.get() == null ? 0 : 1);
  }

  private static WeakReference<ClassLoader> deploy(String[] uris) throws Exception {
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:");
    // The database's own threads and hooks must not start under the application's class loader.
    database.getConnection().close();
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    Thread thread = Thread.currentThread();
    ClassLoader server = thread.getContextClassLoader();
    var loader = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    thread.setContextClassLoader(loader);
    Object application =
        loader
            .loadClass(Application.class.getName())
            .getConstructor(DataSource.class, List.class)
            .newInstance(database, List.of(uris));
    ((Callable<?>) application).call();
    thread.setContextClassLoader(server);
    return new WeakReference<>(loader);
  }
}
