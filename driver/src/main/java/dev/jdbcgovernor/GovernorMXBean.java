package dev.jdbcgovernor;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The queues of one rules source in this JVM, as JMX shows them under {@code
 * dev.jdbcgovernor:type=Governor}. Whoever can call it counts as an admin.
 *
 * <p>A command returns its warnings, such as that a change could not be written to the rules file.
 * In a fleet, commands reach every member, while the lists are still this JVM's.
 */
public interface GovernorMXBean {

  /**
   * Lists the queues of every warehouse.
   *
   * @return their limits and counts
   */
  List<QueueSnapshot> getQueues();

  /**
   * Lists the wrapped pools that have a gate.
   *
   * @return their sizes and counts
   */
  List<PoolSnapshot> getPools();

  /**
   * Lists the borrows that hold a connection of those pools, or wait for one.
   *
   * @return holders first, and the oldest of them first
   */
  List<ConnectionSnapshot> getConnections();

  /**
   * Lists the routes, jobs and call sites that borrow from those pools, up to 1,000 of each.
   *
   * @return those that hold the most first
   */
  List<CallerSnapshot> getCallers();

  /**
   * Lists the latest 100 incidents, and any that is under way.
   *
   * @return oldest first
   */
  List<IncidentSnapshot> getIncidents();

  /**
   * Lists the latest 100 changes of the rules.
   *
   * @return oldest first
   */
  List<RulesChangeSnapshot> getRulesChanges();

  /**
   * Lists the statements that run or wait.
   *
   * @return oldest first
   */
  List<StatementSnapshot> getActivity();

  /**
   * Lists the latest statements that waited, failed, were refused or were slow.
   *
   * @return in the order in which they ended
   */
  List<StatementSnapshot> getQueryLog();

  /**
   * Lists the shapes of statement that have run.
   *
   * @return those that took the most time first
   */
  List<DigestSnapshot> getDigests();

  /**
   * Works out what would help, from what has been measured. It changes nothing. It asks the
   * database for up to three seconds, so it is not an attribute, which exporters would read at
   * every scrape.
   *
   * @return the most valuable first
   */
  List<AdviceSnapshot> advise();

  /**
   * Counts cache hits, unparsed and blocked statements, and {@code ANALYZE} runs.
   *
   * @return the counts so far
   */
  CountersSnapshot getCounters();

  /**
   * Tells why the rules file, or the fleet's latest rules, cannot be used. The last good rules stay
   * in force meanwhile.
   *
   * @return the file, line and cause; null while there is no problem
   */
  @Nullable String getRulesProblem();

  /**
   * Lists the predicate columns of the databases in use, as far as they have been traced. It asks
   * no database, so a new statement's columns come a few seconds late.
   *
   * @return sorted by table and column
   */
  List<PredicateColumnSnapshot> getPredicateColumns();

  /**
   * Lists the latest {@code ANALYZE} runs on the databases in use, up to 1,000 of each.
   *
   * @return oldest first
   */
  List<AnalyzeRunSnapshot> getAnalyzeRuns();

  /**
   * Tells whether limits count over a fleet, and who is in it.
   *
   * @return a snapshot, whose state is {@code NONE} without {@code governor.fleet}
   */
  FleetSnapshot getFleet();

  /**
   * Runs {@code CALL hg_*} and {@code GOVERNOR} commands, all or none.
   *
   * @param script one or more, separated by semicolons
   * @return any warnings, and then the lines of each {@code GOVERNOR SHOW}
   * @throws SQLException if a command is wrong
   */
  List<String> execute(String script) throws SQLException;

  /**
   * Sets a property of a queue, as {@code hg_set_query_queue_property} does.
   *
   * @param warehouse such as {@code init_warehouse}
   * @param queue the queue's name
   * @param key such as {@code max_concurrency}
   * @param value its new value
   * @return any warnings
   * @throws SQLException if a name or the value is wrong
   */
  List<String> setQueueProperty(String warehouse, String queue, String key, String value)
      throws SQLException;

  /**
   * Cancels a statement that waits or runs, or ends a borrow of a pooled connection.
   *
   * @param queryId from {@link #getActivity} or {@link #getConnections}
   * @throws SQLException if there is no such statement or borrow in this JVM or its fleet
   */
  void cancel(long queryId) throws SQLException;
}
