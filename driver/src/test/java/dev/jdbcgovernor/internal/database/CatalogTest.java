package dev.jdbcgovernor.internal.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.vendor.CatalogReader;
import dev.jdbcgovernor.internal.vendor.NameCase;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.SessionReport;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import dev.jdbcgovernor.internal.vendor.Vendor;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.TestDatabase;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogTest {
  private static final int THREADS = 8;
  private static final SessionContext CONTEXT =
      SessionContext.of("app", "shop", Dialect.H2, NameCase.AS_WRITTEN);
  private static final List<TableName> ORDERS =
      List.of(new TableName(null, null, new Identifier("orders", false)));

  private final AtomicInteger readings = new AtomicInteger();
  private final CompletableFuture<Boolean> allHaveAsked = new CompletableFuture<>();

  private final Vendor slowToAnswer =
      readingWith(
          (connection, names) -> {
            readings.incrementAndGet();
            allHaveAsked.join();
            return List.of();
          });

  @Test
  void anOldEntryServesWhileItIsReadAgain() throws Exception {
    QualifiedName name = new QualifiedName("shop", "", "orders");
    Vendor stallsAtTheSecondReading =
        readingWith(
            (connection, names) -> {
              if (readings.incrementAndGet() > 1) {
                allHaveAsked.join();
              }
              return List.of(TableInfo.undescribed(name, TableInfo.Kind.VIEW));
            });
    try (TestDatabase db = Engine.H2.create()) {
      OwnConnections own = new OwnConnections(() -> db::connect, connection -> false);
      AtomicLong age = new AtomicLong();
      Catalog catalog =
          new Catalog(
              stallsAtTheSecondReading,
              () -> own,
              new AtomicLong(),
              () -> System.nanoTime() + age.get());
      try {
        Poll.until(
            "a reading",
            () -> catalog.resolver(CONTEXT).resolve(ORDERS).get(0).kind(),
            TableInfo.Kind.VIEW::equals);
        age.set(Duration.ofHours(1).toNanos());

        Resolver resolver = catalog.resolver(CONTEXT);
        assertThat(resolver.resolve(ORDERS).get(0).kind()).isEqualTo(TableInfo.Kind.VIEW);

        assertThat(resolver.isComplete()).isTrue();
        Poll.until("a refresh", readings::get, count -> count == 2);
      } finally {
        allHaveAsked.complete(true);
        own.close(() -> {});
      }
    }
  }

  private static Vendor readingWith(CatalogReader reader) {
    return new Vendor() {
      @Override
      public SessionReport readSession(Connection connection) {
        throw new UnsupportedOperationException();
      }

      @Override
      public CatalogReader catalogReader() {
        return reader;
      }
    };
  }

  @Test
  void threadsThatMeetANewTableTogetherReadItOnce() throws Exception {
    try (TestDatabase db = Engine.H2.create()) {
      OwnConnections side = new OwnConnections(() -> db::connect, connection -> false);
      Catalog catalog = new Catalog(slowToAnswer, () -> side, new AtomicLong());
      List<Thread> threads =
          Stream.generate(() -> new Thread(() -> catalog.resolver(CONTEXT).resolve(ORDERS)))
              .limit(THREADS)
              .toList();
      try {
        threads.forEach(Thread::start);
        Poll.holds(
            () -> {
              assertThat(readings).hasValue(1);
              assertThat(threads)
                  .allMatch(
                      thread ->
                          thread.getState() == Thread.State.TIMED_WAITING || !thread.isAlive());
            });
        allHaveAsked.complete(true);
        for (Thread thread : threads) {
          thread.join();
        }

        assertThat(readings).hasValue(1);
      } finally {
        allHaveAsked.complete(true);
        side.close(() -> {});
      }
    }
  }
}
