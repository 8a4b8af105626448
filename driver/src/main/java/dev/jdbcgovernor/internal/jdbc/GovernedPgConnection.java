package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.offload.OffloadPool;
import dev.jdbcgovernor.internal.replay.ConnectionHandle;
import java.sql.Array;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;
import org.postgresql.fastpath.Fastpath;
import org.postgresql.jdbc.AutoSave;
import org.postgresql.jdbc.PreferQueryMode;
import org.postgresql.largeobject.LargeObjectManager;
import org.postgresql.replication.PGReplicationConnection;
import org.postgresql.util.PGobject;

/**
 * A governed connection that can be cast to {@link PGConnection}, as the one below it can. It only
 * forwards to {@link PostgresApi}, and is loaded only where pgjdbc is.
 */
@SuppressWarnings("deprecation")
public class GovernedPgConnection extends GovernedConnection implements PGConnection {
  GovernedPgConnection(ConnectionHandle handle, @Nullable OffloadPool offloadPool) {
    super(handle, offloadPool);
  }

  /** The connections of pgjdbc's own pools are no {@link BaseConnection}. */
  static GovernedConnection around(ConnectionHandle handle, @Nullable OffloadPool offloadPool) {
    return handle.target() instanceof BaseConnection
        ? new GovernedBaseConnection(handle, offloadPool)
        : new GovernedPgConnection(handle, offloadPool);
  }

  final BaseConnection postgres() {
    return (BaseConnection) postgresApi();
  }

  @Override
  final boolean hasPgStatements() {
    return true;
  }

  @Override
  public Array createArrayOf(String typeName, Object elements) throws SQLException {
    return postgres().createArrayOf(typeName, elements);
  }

  @Override
  public PGNotification[] getNotifications() throws SQLException {
    return postgres().getNotifications();
  }

  @Override
  public PGNotification[] getNotifications(int timeoutMillis) throws SQLException {
    return postgres().getNotifications(timeoutMillis);
  }

  @Override
  public CopyManager getCopyAPI() throws SQLException {
    return postgres().getCopyAPI();
  }

  @Override
  public LargeObjectManager getLargeObjectAPI() throws SQLException {
    return postgres().getLargeObjectAPI();
  }

  @Override
  public Fastpath getFastpathAPI() throws SQLException {
    return postgres().getFastpathAPI();
  }

  @Override
  public void addDataType(String type, String javaClass) {
    postgres().addDataType(type, javaClass);
  }

  @Override
  public void addDataType(String type, Class<? extends PGobject> javaClass) throws SQLException {
    postgres().addDataType(type, javaClass);
  }

  @Override
  public void setPrepareThreshold(int threshold) {
    postgres().setPrepareThreshold(threshold);
  }

  @Override
  public int getPrepareThreshold() {
    return postgres().getPrepareThreshold();
  }

  @Override
  public void setDefaultFetchSize(int rows) throws SQLException {
    postgres().setDefaultFetchSize(rows);
  }

  @Override
  public int getDefaultFetchSize() {
    return postgres().getDefaultFetchSize();
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    postgres().setQueryTimeout(seconds);
  }

  @Override
  public int getQueryTimeout() {
    return postgres().getQueryTimeout();
  }

  @Override
  public int getBackendPID() {
    return postgres().getBackendPID();
  }

  @Override
  public void cancelQuery() throws SQLException {
    postgres().cancelQuery();
  }

  @Override
  public String escapeIdentifier(String identifier) throws SQLException {
    return postgres().escapeIdentifier(identifier);
  }

  @Override
  public String escapeLiteral(String literal) throws SQLException {
    return postgres().escapeLiteral(literal);
  }

  @Override
  public PreferQueryMode getPreferQueryMode() {
    return postgres().getPreferQueryMode();
  }

  @Override
  public AutoSave getAutosave() {
    return postgres().getAutosave();
  }

  @Override
  public void setAutosave(AutoSave mode) {
    postgres().setAutosave(mode);
  }

  @Override
  public PGReplicationConnection getReplicationAPI() {
    return postgres().getReplicationAPI();
  }

  @Override
  public void alterUserPassword(String user, char[] password, String encryption)
      throws SQLException {
    postgres().alterUserPassword(user, password, encryption);
  }

  @Override
  public Map<String, String> getParameterStatuses() {
    return postgres().getParameterStatuses();
  }

  @Override
  public String getParameterStatus(String name) {
    return postgres().getParameterStatus(name);
  }

  @Override
  public void setAdaptiveFetch(boolean on) {
    postgres().setAdaptiveFetch(on);
  }

  @Override
  public boolean getAdaptiveFetch() {
    return postgres().getAdaptiveFetch();
  }
}
