package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.internal.analyze.TableStatsRegistry;
import dev.jdbcgovernor.internal.util.Registry;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** What all users of one database have in common. It outlasts their connections. */
final class Database {
  private static final Registry<List<String>, Database> ALL = new Registry<>();

  /** Moves on whenever the database's tables may have changed. */
  final AtomicLong epoch = new AtomicLong();

  final TableStatsRegistry tableStats;

  private final Registry<String, DatabaseUser> users = new Registry<>();

  private Database(@Nullable String identity) {
    tableStats = new TableStatsRegistry(identity);
  }

  static DatabaseUser databaseUserOf(Vendor vendor, SessionReport report) {
    String identity = vendor.isInThisJvm(report) ? null : report.server() + "/" + report.database();
    Database database =
        report.isPrivate()
            ? new Database(null)
            : ALL.get(List.of(report.server(), report.database()), key -> new Database(identity));
    return database.users.get(
        report.context().user(), user -> new DatabaseUser(database, vendor, report));
  }
}
