package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.H2;
import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;

class LargeObjectTest {
  private static final String INSERT = "INSERT INTO samples (id, bytes, body) VALUES (1, ?, ?)";
  private static final String TEXT = "naïve ☃ ".repeat(5);

  @Scenario
  void streamsWithoutALength(Run run) throws Exception {
    try (PreparedStatement insert = run.connect().prepareStatement(INSERT)) {
      insert.setBinaryStream(1, bytes());
      insert.setCharacterStream(2, new StringReader(TEXT));
      run.note("inserted", insert.executeUpdate());
    }
    run.noteCommitted("samples");
  }

  @Scenario
  void streamsLongerThanTheirStatedLength(Run run) throws Exception {
    InputStream bytes = bytes();
    try (PreparedStatement insert = run.connect().prepareStatement(INSERT)) {
      insert.setBinaryStream(1, bytes, 5);
      insert.setCharacterStream(2, new StringReader(TEXT), 7);
      run.note("inserted", insert.executeUpdate());
    }
    run.note("left unread", bytes.available());
    run.noteCommitted("samples");
  }

  /** The other drivers read a stream only at execution, so no application does this to them. */
  @Scenario(on = {H2, POSTGRESQL, PGBOUNCER})
  void streamsClosedRightAfterBinding(Run run) throws Exception {
    try (PreparedStatement insert = run.connect().prepareStatement(INSERT)) {
      try (InputStream bytes = new BufferedInputStream(bytes());
          Reader text = new StringReader(TEXT)) {
        insert.setBinaryStream(1, bytes);
        insert.setCharacterStream(2, text);
      }
      run.note("inserted", insert.executeUpdate());
    }
    run.noteCommitted("samples");
  }

  @Scenario(isolated = true)
  void aStreamThatFails(Run run) throws Exception {
    Reader closed = new StringReader(TEXT);
    closed.close();
    try (PreparedStatement insert = run.connect().prepareStatement(INSERT)) {
      run.noteFailure(
          "unreadable",
          () -> {
            insert.setBytes(1, null);
            insert.setCharacterStream(2, closed);
            run.note("bound", true);
            insert.executeUpdate();
          });
    }
    run.noteCommitted("samples");
  }

  @Scenario(except = {POSTGRESQL, PGBOUNCER})
  void lobsMadeByTheConnection(Run run) throws Exception {
    Connection connection = run.connect();
    try (PreparedStatement insert = connection.prepareStatement(INSERT)) {
      Blob blob = connection.createBlob();
      blob.setBytes(1, TEXT.getBytes(UTF_8));
      Clob clob = connection.createClob();
      clob.setString(1, TEXT);
      insert.setBlob(1, blob);
      insert.setClob(2, clob);
      run.note("inserted", insert.executeUpdate());
    }
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT bytes, body FROM samples")) {
      row.next();
      run.note("blob", row.getBlob(1));
      run.note("clob", row.getClob(2));
    }
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void postgresLargeObjectsLiveInTheTransaction(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    try (PreparedStatement echo = connection.prepareStatement("SELECT ?::oid FROM one_row")) {
      try (InputStream bytes = new BufferedInputStream(bytes())) {
        echo.setBlob(1, bytes);
      }
      ResultSet row = echo.executeQuery();
      row.next();
      run.note("blob", row.getBlob(1));
    }
    connection.rollback();
    run.noteQuery(run.outsider(), "SELECT count(*) FROM pg_largeobject_metadata");
  }

  @Scenario
  void columnsReadAsStreams(Run run) throws Exception {
    try (PreparedStatement insert = run.outsider().prepareStatement(INSERT)) {
      insert.setBytes(1, TEXT.getBytes(UTF_8));
      insert.setString(2, TEXT);
      insert.executeUpdate();
    }
    try (Statement statement = run.connect().createStatement();
        ResultSet row = statement.executeQuery("SELECT bytes, body FROM samples")) {
      row.next();
      run.note("bytes", row.getBinaryStream(1).readAllBytes());
      run.note("text", new BufferedReader(row.getCharacterStream(2)).readLine());
    }
  }

  private static InputStream bytes() {
    return new ByteArrayInputStream(TEXT.getBytes(UTF_8));
  }
}
