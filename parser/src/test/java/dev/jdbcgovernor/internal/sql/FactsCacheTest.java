package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FactsCacheTest {
  private final FactsCache cache = new FactsCache(Dialect.POSTGRESQL);

  @Test
  void newLiteralsFindTheSameFacts() {
    assertThat(cache.of("select a from t where b in (1, 2) /* x */"))
        .isSameAs(cache.of("select a from t where b in ('c')"));
    assertThat(cache.of("select set_config('app.tenant', '1', true)"))
        .isSameAs(cache.of("select set_config('app.tenant', '2', true)"));
    assertThat(cache.of("set app.role = 'a'; table t"))
        .isSameAs(cache.of("set app.role = 'b'; table t"));
  }

  @Test
  void literalsThatDecideTheFactsAreNotShared() {
    assertThat(control("set search_path = 'a'")).isNotEqualTo(control("set search_path = 'b'"));
    assertThat(control("select set_config('app.x', '', true)")).isNull();
    assertThat(control("select set_config('role', '', true)")).isEqualTo(new Control.Unknown());
  }

  @Test
  void namesKeepTheirCaseThoughTheDigestFoldsIt() {
    FactsCache mariadb = new FactsCache(Dialect.MARIADB);
    SqlFacts lower = mariadb.of("select a from orders");
    SqlFacts upper = mariadb.of("select a from Orders");

    assertThat(upper.digest()).isEqualTo(lower.digest());
    assertThat(upper.statements().get(0).readTables())
        .map(TableName::toString)
        .containsExactly("Orders");
  }

  @Test
  void aTextIsStoredOnlyWhenItComesAgain() {
    for (int i = 0; i < 1000; i++) {
      cache.of("select a from t where b = " + i);
    }
    assertThat(cache.size()).isEqualTo(1);

    for (int i = 0; i < 100; i++) {
      cache.of("select a from t where b = 7");
    }
    assertThat(cache.size()).isEqualTo(2);
  }

  @Test
  void aHugeTextIsNotStored() {
    String sql = "select a from t where b = '" + "x".repeat(100_000) + "'";

    assertThat(cache.of(sql)).isSameAs(cache.of(sql));
    assertThat(cache.size()).isEqualTo(1);
  }

  @Test
  void isBoundedByWeight() {
    String column = "c".repeat(30_000);
    for (int i = 0; i < 200; i++) {
      cache.of("insert into t" + i + " (" + column + ") values (1)");
    }
    assertThat(cache.size()).isBetween(1L, 50L);
  }

  @Test
  void storedTextsAreBoundedByWeight() {
    String sql = "select a from t where b = '" + "x".repeat(50_000);
    for (int i = 0; i < 400; i++) {
      for (int repeat = 0; repeat < 4; repeat++) {
        cache.of(sql + i + "'");
      }
    }
    assertThat(cache.size()).isBetween(2L, 170L);
  }

  @Test
  void racingThreadsAgreeOnOneInstance() {
    assertThat(
            IntStream.range(0, 64)
                .parallel()
                .mapToObj(i -> cache.of("select a from t where b = " + i))
                .distinct())
        .hasSize(1);
  }

  @Test
  void aParseThatWasCutShortIsTriedAgainButNotForever() throws InterruptedException {
    // The nesting is within the limits, and is more than a small stack holds.
    String sql = ("select " + "f(".repeat(20)).repeat(60) + "a" + ")".repeat(20 * 60) + " from t";
    List<SqlFacts> attempts = new ArrayList<>();
    Runnable fourAttempts = () -> IntStream.range(0, 4).forEach(i -> attempts.add(cache.of(sql)));
    Thread cramped = new Thread(null, fourAttempts, "small stack", 128 << 10);
    cramped.start();
    cramped.join();

    assertThat(attempts.get(0).statements().get(0).parsed()).isFalse();
    assertThat(attempts.get(1)).isNotSameAs(attempts.get(0));
    assertThat(attempts.get(3)).isSameAs(attempts.get(2));
  }

  private @Nullable Control control(String sql) {
    return cache.of(sql).statements().get(0).control();
  }

  @Test
  void textsThatBeginAlikeKeepTheirOwnFacts() {
    String beginning = "select id, name, stock, price, active from ";
    List<String> ends = List.of("a where id = ", "b where id = ", "a where id = 1 order by ");
    FactsCache plain = new FactsCache(Dialect.POSTGRESQL);

    for (int i = 0; i < 3000; i++) {
      String sql = beginning + ends.get(i / 100 % ends.size()) + i;
      assertThat(cache.of(sql).digest()).as(sql).isEqualTo(plain.of(sql).digest());
    }
  }
}
