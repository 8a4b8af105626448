package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.offload.OffloadPool;
import dev.jdbcgovernor.internal.replay.ConnectionHandle;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.TimerTask;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.CachedQuery;
import org.postgresql.core.Encoding;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ReplicationProtocol;
import org.postgresql.core.TransactionState;
import org.postgresql.core.TypeInfo;
import org.postgresql.core.Version;
import org.postgresql.jdbc.FieldMetadata;
import org.postgresql.jdbc.TimestampUtils;
import org.postgresql.util.LruCache;
import org.postgresql.xml.PGXmlFactoryFactory;

/** A governed connection that can also be cast to {@link BaseConnection}. */
@SuppressWarnings("deprecation")
public final class GovernedBaseConnection extends GovernedPgConnection implements BaseConnection {
  GovernedBaseConnection(ConnectionHandle handle, @Nullable OffloadPool offloadPool) {
    super(handle, offloadPool);
  }

  @Override
  public ResultSet execSQLQuery(String sql) throws SQLException {
    return postgres().execSQLQuery(sql);
  }

  @Override
  public ResultSet execSQLQuery(String sql, int type, int concurrency) throws SQLException {
    return postgres().execSQLQuery(sql, type, concurrency);
  }

  @Override
  public void execSQLUpdate(String sql) throws SQLException {
    postgres().execSQLUpdate(sql);
  }

  @Override
  public QueryExecutor getQueryExecutor() {
    return postgres().getQueryExecutor();
  }

  @Override
  public ReplicationProtocol getReplicationProtocol() {
    return postgres().getReplicationProtocol();
  }

  @Override
  public Object getObject(String type, String text, byte[] bytes) throws SQLException {
    return postgres().getObject(type, text, bytes);
  }

  @Override
  public Encoding getEncoding() throws SQLException {
    return postgres().getEncoding();
  }

  @Override
  public TypeInfo getTypeInfo() {
    return postgres().getTypeInfo();
  }

  @Override
  public boolean haveMinimumServerVersion(int version) {
    return postgres().haveMinimumServerVersion(version);
  }

  @Override
  public boolean haveMinimumServerVersion(Version version) {
    return postgres().haveMinimumServerVersion(version);
  }

  @Override
  public byte[] encodeString(String text) throws SQLException {
    return postgres().encodeString(text);
  }

  @Override
  public String escapeString(String text) throws SQLException {
    return postgres().escapeString(text);
  }

  @Override
  public boolean getStandardConformingStrings() {
    return postgres().getStandardConformingStrings();
  }

  @Override
  public TimestampUtils getTimestampUtils() {
    return postgres().getTimestampUtils();
  }

  @Override
  public Logger getLogger() {
    return postgres().getLogger();
  }

  @Override
  public boolean getStringVarcharFlag() {
    return postgres().getStringVarcharFlag();
  }

  @Override
  public TransactionState getTransactionState() {
    return postgres().getTransactionState();
  }

  @Override
  public boolean binaryTransferSend(int oid) {
    return postgres().binaryTransferSend(oid);
  }

  @Override
  public boolean isColumnSanitiserDisabled() {
    return postgres().isColumnSanitiserDisabled();
  }

  @Override
  public void addTimerTask(TimerTask task, long delayMillis) {
    postgres().addTimerTask(task, delayMillis);
  }

  @Override
  public void purgeTimerTasks() {
    postgres().purgeTimerTasks();
  }

  @Override
  public LruCache<FieldMetadata.Key, FieldMetadata> getFieldMetadataCache() {
    return postgres().getFieldMetadataCache();
  }

  @Override
  public CachedQuery createQuery(
      String sql, boolean escapeProcessing, boolean isParameterized, String... columnNames)
      throws SQLException {
    return postgres().createQuery(sql, escapeProcessing, isParameterized, columnNames);
  }

  @Override
  public void setFlushCacheOnDeallocate(boolean on) {
    postgres().setFlushCacheOnDeallocate(on);
  }

  @Override
  public boolean hintReadOnly() {
    return postgres().hintReadOnly();
  }

  @Override
  public PGXmlFactoryFactory getXmlFactoryFactory() throws SQLException {
    return postgres().getXmlFactoryFactory();
  }

  @Override
  public boolean getLogServerErrorDetail() {
    return postgres().getLogServerErrorDetail();
  }

  @Override
  public boolean getConvertBooleanToNumeric() {
    return postgres().getConvertBooleanToNumeric();
  }
}
