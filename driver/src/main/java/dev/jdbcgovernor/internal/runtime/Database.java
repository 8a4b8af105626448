package dev.jdbcgovernor.internal.runtime;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.jdbcgovernor.internal.parser.QualifiedName;
import dev.jdbcgovernor.internal.side.ConnectionSource;
import dev.jdbcgovernor.internal.statistics.TableActivity;
import dev.jdbcgovernor.internal.util.Registry;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** What all users of one database have in common. It outlasts their connections. */
public final class Database {
  private static final int MAX_TABLES = 20_000;

  private static final Registry<List<String>, Database> ALL = new Registry<>();

  /** Moves on whenever the database's tables may have changed. */
  final AtomicLong epoch = new AtomicLong();

  private final Cache<QualifiedName, TableActivity> activities =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_TABLES).build();

  // Accounts exist only while they have connections.
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<String, Account> accounts = new HashMap<>();

  private Database() {}

  static Database of(SessionReport report) {
    return report.isPrivate()
        ? new Database()
        : ALL.get(List.of(report.server(), report.database()), key -> new Database());
  }

  TableActivity activityOf(QualifiedName table) {
    return activities.get(table, TableActivity::new);
  }

  Account join(Vendor vendor, SessionReport report, ConnectionSource source) {
    lock.lock();
    try {
      Account account =
          accounts.computeIfAbsent(
              report.context().user(), user -> new Account(this, vendor, report, source));
      account.add(source);
      return account;
    } finally {
      lock.unlock();
    }
  }

  void leave(Account account, ConnectionSource source) {
    boolean last;
    lock.lock();
    try {
      last = account.remove(source);
      if (last) {
        accounts.values().remove(account);
      }
    } finally {
      lock.unlock();
    }
    if (last) {
      account.side().close();
    }
  }
}
