package dev.jdbcgovernor.transparency;

import static dev.jdbcgovernor.testing.Engine.PGBOUNCER;
import static dev.jdbcgovernor.testing.Engine.POSTGRESQL;
import static dev.jdbcgovernor.transparency.Run.update;
import static dev.jdbcgovernor.transparency.Schema.ALL_ITEMS;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.copy.PGCopyInputStream;
import org.postgresql.copy.PGCopyOutputStream;
import org.postgresql.core.BaseConnection;

/** pgjdbc's COPY API, which applications reach by {@code unwrap}. */
class CopyTest {
  private static final String COPY_IN = "COPY items FROM STDIN (FORMAT csv)";
  private static final String COPY_OUT = "COPY (" + ALL_ITEMS + ") TO STDOUT (FORMAT csv)";
  private static final String ROWS = "6,flange,60\n7,gasket,\n";

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void wholeStreams(Run run) throws Exception {
    copyInAndOut(run, copyApi(run.connect()));
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void managerBuiltOnTheBaseConnection(Run run) throws Exception {
    copyInAndOut(run, new CopyManager(run.connect().unwrap(BaseConnection.class)));
  }

  private static void copyInAndOut(Run run, CopyManager copy) throws Exception {
    run.note("from a reader", copy.copyIn(COPY_IN, new StringReader(ROWS)));
    byte[] row = "8,hinge,80\n".getBytes(UTF_8);
    run.note("from bytes", copy.copyIn(COPY_IN, new ByteArrayInputStream(row), 4));
    StringWriter text = new StringWriter();
    run.note("to a writer", copy.copyOut(COPY_OUT, text) + " " + text);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    run.note("to bytes", copy.copyOut(COPY_OUT, bytes) + " " + bytes.toString(UTF_8));
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void pieceByPiece(Run run) throws Exception {
    CopyManager copy = copyApi(run.connect());
    CopyIn in = copy.copyIn(COPY_IN);
    byte[] rows = ROWS.getBytes(UTF_8);
    in.writeToCopy(rows, 0, rows.length);
    run.note("fields", in.getFieldCount());
    run.note("copied", in.endCopy());
    run.note("active", in.isActive());
    CopyOut out = copy.copyOut(COPY_OUT);
    for (byte[] row = out.readFromCopy(); row != null; row = out.readFromCopy()) {
      run.note("row", row);
    }
    run.note("handled", out.getHandledRowCount());
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void throughTheDriversStreams(Run run) throws Exception {
    PGConnection connection = run.connect().unwrap(PGConnection.class);
    try (OutputStream out = new PGCopyOutputStream(connection, COPY_IN)) {
      out.write(ROWS.getBytes(UTF_8));
    }
    try (InputStream in = new PGCopyInputStream(connection, COPY_OUT)) {
      run.note("read back", new String(in.readAllBytes(), UTF_8));
    }
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void partOfTheTransaction(Run run) throws Exception {
    Connection connection = run.connect();
    connection.setAutoCommit(false);
    copyApi(connection).copyIn(COPY_IN, new StringReader(ROWS));
    run.noteQuery(connection, ALL_ITEMS);
    connection.rollback();
    run.noteCommitted("items");
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void failures(Run run) throws Exception {
    CopyManager copy = copyApi(run.connect());
    Reader unreadable = new StringReader(ROWS);
    unreadable.close();
    run.noteFailure("no table", () -> copy.copyIn("COPY missing FROM STDIN"));
    run.noteFailure("bad row", () -> copy.copyIn(COPY_IN, new StringReader("x,y,z\n")));
    run.noteFailure("unreadable", () -> copy.copyIn(COPY_IN, unreadable));
    run.noteCommitted("items");
  }

  @Scenario(on = {POSTGRESQL, PGBOUNCER})
  void cancelled(Run run) throws Exception {
    Connection connection = run.connect();
    CopyIn in = copyApi(connection).copyIn(COPY_IN);
    byte[] rows = ROWS.getBytes(UTF_8);
    in.writeToCopy(rows, 0, rows.length);
    in.cancelCopy();
    run.note("active", in.isActive());
    run.noteQuery(connection, ALL_ITEMS);
  }

  @Scenario(on = POSTGRESQL)
  void theRestOfTheDriversApi(Run run) throws Exception {
    Connection connection = run.connect();
    PGConnection postgres = connection.unwrap(PGConnection.class);
    CopyManager manager = postgres.getCopyAPI();
    run.note("same manager each time", postgres.getCopyAPI() == manager);
    run.note("is a connection", postgres instanceof Connection);
    run.note("is a base connection", postgres instanceof BaseConnection);
    run.note("quoted", postgres.escapeIdentifier("a b"));
    run.noteFailure("zero byte", () -> postgres.escapeLiteral("\0"));
    update(connection, "LISTEN news");
    update(connection, "NOTIFY news, 'hello'");
    run.note("notified", postgres.getNotifications()[0].getParameter());
    update(connection, "UNLISTEN news");
  }

  private static CopyManager copyApi(Connection connection) throws SQLException {
    return connection.unwrap(PGConnection.class).getCopyAPI();
  }
}
