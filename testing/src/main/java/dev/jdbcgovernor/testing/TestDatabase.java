package dev.jdbcgovernor.testing;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A throwaway database as one of its users sees it. {@link Engine#create()} makes one. */
public final class TestDatabase implements AutoCloseable {
  private final Engine engine;
  private final Server server;
  private final String name;
  private final String url;
  private final Login owner;
  private final Login login;

  /** Shared by all users' views of the database. */
  private final List<Login> guests;

  private boolean dropped;

  private TestDatabase(
      Engine engine,
      Server server,
      String name,
      String url,
      Login owner,
      Login login,
      List<Login> guests) {
    this.engine = engine;
    this.server = server;
    this.name = name;
    this.url = url;
    this.owner = owner;
    this.login = login;
    this.guests = guests;
  }

  static TestDatabase create(Engine engine, Server server, String name, String url)
      throws SQLException {
    Login owner = newLogin(engine, name + "_owner");
    server.createDatabase(name, owner);
    return new TestDatabase(engine, server, name, url, owner, owner, new ArrayList<>());
  }

  private static Login newLogin(Engine engine, String user) {
    boolean foldsToUpperCase = engine == Engine.H2 || engine == Engine.HSQLDB;
    return Login.withRandomPassword(foldsToUpperCase ? user.toUpperCase(Locale.ROOT) : user);
  }

  public Engine engine() {
    return engine;
  }

  public String name() {
    return name;
  }

  /** The bare driver's URL, with the settings that it needs and without credentials. */
  public String url() {
    return url;
  }

  /** Appends a setting to {@code url}, which may be prefixed, with this engine's separator. */
  public String urlWith(String url, String key, String value) {
    String separator;
    if (engine == Engine.H2 || engine == Engine.HSQLDB) {
      separator = ";";
    } else {
      separator = url.contains("?") ? "&" : "?";
    }
    return url + separator + key + "=" + value;
  }

  public String user() {
    return login.user();
  }

  public String password() {
    return login.password();
  }

  /** Connects with the bare driver, as {@link #user()}. */
  public Connection connect() throws SQLException {
    return login.connect(url);
  }

  /** Connects as a superuser, directly: never through PgBouncer. */
  public Connection connectAsAdmin() throws SQLException {
    return server.admin(owner).connect(engine == Engine.PGBOUNCER ? server.url(name) : url);
  }

  /** Runs statements as the owner, in auto-commit, on a connection of their own. */
  public void execute(String... sql) throws SQLException {
    owner.execute(url, sql);
  }

  /**
   * The same database for a new user, who may read and write the tables that exist now but owns
   * nothing and cannot see other users' sessions. The user lasts as long as the database.
   */
  public TestDatabase asNewUser() throws SQLException {
    synchronized (guests) {
      Login guest = newLogin(engine, name + "_guest" + (guests.size() + 1));
      server.createGuest(name, owner, guest);
      guests.add(guest);
      return new TestDatabase(engine, server, name, url, owner, guest, guests);
    }
  }

  /** Ends leftover sessions and drops the database. Does nothing for {@link #asNewUser()}. */
  @Override
  public void close() throws SQLException {
    synchronized (guests) {
      if (login.equals(owner) && !dropped) {
        dropped = true;
        server.dropDatabase(name, owner, guests);
      }
    }
  }

  @Override
  public String toString() {
    return engine + " " + name;
  }
}
