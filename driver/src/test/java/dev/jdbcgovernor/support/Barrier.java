package dev.jdbcgovernor.support;

import dev.jdbcgovernor.internal.vendor.h2.H2;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps statements inside the database. They call {@code hold_on()}, which numbers its callers and
 * returns once the barrier is open. It waits for no lock, so the database sees them at work.
 */
public abstract class Barrier {
  public static Barrier install(TestDatabase db, Connection admin) throws SQLException {
    return switch (db.engine()) {
      case H2 -> new InH2(db);
      case SQLITE, DUCKDB -> throw new IllegalArgumentException("A limited engine");
      case HSQLDB -> new RowLock(db, admin);
      case POSTGRESQL, PGBOUNCER -> inPostgres(db, admin);
      case MARIADB, MYSQL_CONNECTOR, MYSQL -> inMariaDb(db, admin);
    };
  }

  public abstract void shut() throws SQLException;

  /** Safe to repeat. */
  public abstract void open() throws SQLException;

  /** How many calls of {@code hold_on()} have begun. */
  public abstract long arrivals() throws SQLException;

  /** A statement that reads the table and stays at the barrier. */
  public String statementOn(String table) {
    return "SELECT hold_on() FROM " + table + " WHERE id = 1";
  }

  public void awaitArrivals(long count) throws SQLException {
    Poll.until(count + " arrivals", this::arrivals, seen -> seen >= count);
  }

  private static Barrier inPostgres(TestDatabase db, Connection admin) throws SQLException {
    db.execute(
        "CREATE SEQUENCE arrivals",
        """
        CREATE FUNCTION hold_on() RETURNS bigint LANGUAGE plpgsql AS $$
        DECLARE arrival bigint := nextval('arrivals');
        BEGIN
          WHILE NOT pg_try_advisory_lock_shared(0) LOOP PERFORM pg_sleep(0.005); END LOOP;
          PERFORM pg_advisory_unlock_shared(0);
          RETURN arrival;
        END $$""");
    return new Polled(
        admin,
        "SELECT pg_advisory_lock(0)",
        "SELECT pg_advisory_unlock_all()",
        "SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM arrivals");
  }

  private static Barrier inMariaDb(TestDatabase db, Connection admin) throws SQLException {
    db.execute(
        "CREATE SEQUENCE arrivals NOCACHE",
        """
        CREATE FUNCTION hold_on() RETURNS BIGINT
        BEGIN
          DECLARE arrival BIGINT DEFAULT NEXTVAL(arrivals);
          WHILE NOT IS_FREE_LOCK(DATABASE()) DO DO SLEEP(0.005); END WHILE;
          RETURN arrival;
        END""");
    return new Polled(
        admin,
        "SELECT GET_LOCK(DATABASE(), 0)",
        "SELECT RELEASE_ALL_LOCKS()",
        "SELECT next_not_cached_value - 1 FROM arrivals");
  }

  private static final class Polled extends Barrier {
    private final Connection admin;
    private final String shut;
    private final String open;
    private final String arrivals;

    Polled(Connection admin, String shut, String open, String arrivals) {
      this.admin = admin;
      this.shut = shut;
      this.open = open;
      this.arrivals = arrivals;
    }

    @Override
    public void shut() throws SQLException {
      ShopSql.run(admin, shut);
    }

    @Override
    public void open() throws SQLException {
      ShopSql.run(admin, open);
    }

    @Override
    public long arrivals() throws SQLException {
      return ShopSql.run(admin, arrivals);
    }
  }

  /** Public, for H2 to call. */
  public static final class InH2 extends Barrier {
    private static final Map<String, InH2> BY_DATABASE = new ConcurrentHashMap<>();

    private final AtomicLong arrivals = new AtomicLong();
    private volatile CountDownLatch opened = new CountDownLatch(0);

    InH2(TestDatabase db) throws SQLException {
      BY_DATABASE.put(db.name().toUpperCase(Locale.ROOT), this);
      db.execute("CREATE ALIAS hold_on FOR '" + InH2.class.getName() + ".holdOn'");
    }

    public static long holdOn(Connection caller) throws SQLException, InterruptedException {
      InH2 barrier = BY_DATABASE.get(caller.getCatalog());
      long arrival = barrier.arrivals.incrementAndGet();
      barrier.opened.await();
      return arrival;
    }

    @Override
    public void shut() {
      if (opened.getCount() == 0) {
        opened = new CountDownLatch(1);
      }
    }

    @Override
    public void open() {
      opened.countDown();
    }

    @Override
    public long arrivals() {
      return arrivals.get();
    }
  }

  /** HSQLDB has no {@code hold_on()}. The governor cannot ask it, so a lock looks like work. */
  private static final class RowLock extends Barrier {
    private final Connection admin;

    RowLock(TestDatabase db, Connection admin) throws SQLException {
      this.admin = admin;
      db.execute("CREATE TABLE barrier (n BIGINT)", "INSERT INTO barrier VALUES (0)");
    }

    @Override
    public void shut() throws SQLException {
      admin.setAutoCommit(false);
      ShopSql.run(admin, "UPDATE barrier SET n = 0");
    }

    @Override
    public void open() throws SQLException {
      admin.setAutoCommit(true);
    }

    @Override
    public long arrivals() {
      throw new UnsupportedOperationException("HSQLDB does not count arrivals");
    }

    @Override
    public String statementOn(String table) {
      return "UPDATE barrier SET n = (SELECT count(*) FROM " + table + ")";
    }
  }
}
