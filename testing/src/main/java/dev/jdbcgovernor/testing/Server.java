package dev.jdbcgovernor.testing;

import java.sql.SQLException;
import java.util.List;

/** How one kind of server makes and drops databases and users. */
interface Server {
  /** The direct URL of a database, without credentials. */
  String url(String database);

  /** The superuser of a database that {@code owner} owns. */
  Login admin(Login owner);

  void createDatabase(String database, Login owner) throws SQLException;

  /** Adds a user who may read and write the tables that exist now, and nothing more. */
  void createGuest(String database, Login owner, Login guest) throws SQLException;

  /** Ends the database's sessions, then drops it and its users. */
  void dropDatabase(String database, Login owner, List<Login> guests) throws SQLException;
}
