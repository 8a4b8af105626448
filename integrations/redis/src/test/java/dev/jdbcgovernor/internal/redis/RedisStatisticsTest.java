package dev.jdbcgovernor.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.SharedStatistics;
import dev.jdbcgovernor.internal.fleet.SharedStatistics.Reply;
import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.SharedTable;
import dev.jdbcgovernor.internal.statistics.TableDelta;
import dev.jdbcgovernor.internal.statistics.TableDelta.Erased;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RedisStatisticsTest {
  private static final QualifiedName TABLE = new QualifiedName("shop", "", "a/b: 100% \u00e9");
  private static final long NEVER = -1;
  private static final long A_MINUTE = 60_000_000;

  private final FleetAddress address =
      new FleetAddress(RedisServer.shared().uri(), UUID.randomUUID().toString());
  private final RedisFleet first = new RedisFleet(address, (level, line) -> {});
  private final RedisFleet second = new RedisFleet(address, (level, line) -> {});
  private final SharedStatistics one = first.statistics("db");
  private final SharedStatistics two = second.statistics("db");

  @BeforeEach
  void join() throws Exception {
    first.start(Duration.ofSeconds(30));
    second.start(Duration.ofSeconds(30));
    Poll.holds(() -> assertThat(first.isJoined() && second.isJoined()).isTrue());
  }

  @AfterEach
  void leave() {
    first.close();
    second.close();
  }

  @Test
  void oneMemberAtATimeMayAnalyzeUntilItReleasesOrIsGone() throws Exception {
    assertThat(one.claim(load(0, NEVER)).get().heldFor()).isNegative();
    two.release(TABLE, null).get();
    assertThat(two.claim(load(0, NEVER)).get().heldFor()).isNotNegative();

    one.release(TABLE, null).get();
    assertThat(two.claim(load(0, NEVER)).get().heldFor()).isNegative();
    assertThat(one.claim(load(0, NEVER)).get().heldFor()).isNotNegative();

    second.close();
    assertThat(one.claim(load(0, NEVER)).get().heldFor()).isNegative();
  }

  @Test
  void aRunCoversWhatWasCommittedBeforeItBeganHoweverLateThatIsReported() throws Exception {
    one.claim(load(1000, 0)).get();
    report(two, load(100, A_MINUTE));
    report(two, load(10, 0));
    one.release(TABLE, new SharedStatistics.Run(List.of("a,b", "c"), 5)).get();

    SharedTable table = report(two, load(1, A_MINUTE));

    assertThat(table.table()).isEqualTo(TABLE);
    assertThat(table.rows()).isEqualTo(1111);
    assertThat(table.changes()).isEqualTo(10);
    assertThat(table.run().columns()).containsExactly("a,b", "c");
    assertThat(table.run().isOwn()).isFalse();
  }

  @Test
  void anAnalyzeByAnyoneElseEndsTheCount() throws Exception {
    assertThat(report(one, load(1000, 0)).bulkAt()).isPositive();

    SharedTable table =
        report(two, new TableDelta(TABLE, 0, 0, NEVER, NEVER, 0, Erased.NOTHING, List.of()));

    assertThat(List.of(table.changes(), table.bulkAt())).containsOnly(0L);
  }

  @Test
  void aNewcomerPagesThroughEveryTableWithItsColumns() throws Exception {
    List<TableDelta> all = new ArrayList<>();
    for (int i = 0; i < 250; i++) {
      var use = new TableDelta.Use("c" + i, ColumnUse.JOIN, 0);
      var name = new QualifiedName("shop", "public", "t" + i);
      all.add(new TableDelta(name, 0, 0, NEVER, NEVER, NEVER, Erased.NOTHING, List.of(use)));
    }
    one.exchange(0, 0, all).get();

    List<SharedTable> seen = new ArrayList<>();
    Reply reply = null;
    while (reply == null || reply.hasMore()) {
      reply = two.exchange(0, reply == null ? 0 : reply.cursor(), List.of()).get();
      seen.addAll(reply.tables());
    }

    assertThat(seen)
        .extracting(table -> table.uses().get(0).column())
        .containsExactlyElementsOf(
            all.stream().map(delta -> delta.uses().get(0).column()).toList());
    assertThat(two.exchange(reply.cursor(), reply.cursor(), List.of()).get().tables()).isEmpty();
  }

  private static TableDelta load(long rows, long ago) {
    return new TableDelta(TABLE, rows, rows, ago, ago, NEVER, Erased.NOTHING, List.of());
  }

  private static SharedTable report(SharedStatistics member, TableDelta delta) throws Exception {
    return member.exchange(0, 0, List.of(delta)).get().tables().get(0);
  }
}
