package dev.jdbcgovernor.testing;

import java.sql.SQLException;
import java.util.List;

/** HSQLDB in memory. */
final class EmbeddedHsqldb implements Server {
  /** {@code ifexists} keeps a late connection from bringing a dropped database back. */
  @Override
  public String url(String database) {
    return "jdbc:hsqldb:mem:" + database + ";ifexists=true";
  }

  @Override
  public Login admin(Login owner) {
    return owner;
  }

  @Override
  public void createDatabase(String database, Login owner) throws SQLException {
    owner.execute("jdbc:hsqldb:mem:" + database, "SET DATABASE TRANSACTION CONTROL MVCC");
  }

  @Override
  public void createGuest(String database, Login owner, Login guest) throws SQLException {
    String url = url(database);
    owner.execute(url, "CREATE USER %s PASSWORD '%s'".formatted(guest.user(), guest.password()));
    String tables =
        """
        SELECT '"' || table_schema || '"."' || table_name || '"' FROM information_schema.tables
        WHERE table_schema NOT IN ('INFORMATION_SCHEMA', 'SYSTEM_LOBS')
        """;
    for (String table : owner.query(url, tables)) {
      owner.execute(
          url, "GRANT SELECT, INSERT, UPDATE, DELETE ON %s TO %s".formatted(table, guest.user()));
    }
  }

  @Override
  public void dropDatabase(String database, Login owner, List<Login> guests) throws SQLException {
    owner.execute(url(database), "SHUTDOWN IMMEDIATELY");
  }
}
