package dev.jdbcgovernor.testing;

import java.sql.SQLException;
import java.util.List;

/** H2 in memory. */
final class EmbeddedH2 implements Server {
  /** IFEXISTS keeps a late connection from bringing a dropped database back. */
  @Override
  public String url(String database) {
    return "jdbc:h2:mem:" + database + ";IFEXISTS=TRUE";
  }

  @Override
  public Login admin(Login owner) {
    return owner;
  }

  @Override
  public void createDatabase(String database, Login owner) throws SQLException {
    // Not in the URL, where it would demand admin rights of every user.
    owner.execute("jdbc:h2:mem:" + database, "SET DB_CLOSE_DELAY -1");
  }

  @Override
  public void createGuest(String database, Login owner, Login guest) throws SQLException {
    String url = url(database);
    owner.execute(url, "CREATE USER %s PASSWORD '%s'".formatted(guest.user(), guest.password()));
    String tables =
        """
        SELECT QUOTE_IDENT(table_schema) || '.' || QUOTE_IDENT(table_name)
        FROM information_schema.tables WHERE table_schema <> 'INFORMATION_SCHEMA'
        """;
    for (String table : owner.query(url, tables)) {
      owner.execute(
          url, "GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO %s".formatted(table, guest.user()));
    }
  }

  @Override
  public void dropDatabase(String database, Login owner, List<Login> guests) throws SQLException {
    owner.execute(url(database), "SHUTDOWN");
  }
}
