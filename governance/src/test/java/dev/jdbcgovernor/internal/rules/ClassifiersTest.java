package dev.jdbcgovernor.internal.rules;

import static dev.jdbcgovernor.internal.rules.SubjectBuilder.select;
import static dev.jdbcgovernor.internal.rules.SubjectBuilder.statement;
import static dev.jdbcgovernor.rules.EngineType.HIVE_QE;
import static dev.jdbcgovernor.rules.EngineType.HQE;
import static dev.jdbcgovernor.rules.EngineType.PQE;
import static dev.jdbcgovernor.rules.EngineType.SQE;
import static dev.jdbcgovernor.rules.StorageMode.COLD;
import static dev.jdbcgovernor.rules.StorageMode.HOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Rules;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class ClassifiersTest {
  private static final String ORDERS = "shop.public.orders";
  private static final String ITEMS = "shop.public.items";
  private static final String OLD_ORDERS = "shop.archive.orders";
  private static final String VIEW = "shop.public.order_view";

  @Test
  void namesIgnoreCaseUnlessQuoted() {
    assertThat(matcher(c -> c.userName("Bob", "\"BASIC$Ann\"")))
        .accepts(select().user("BOB"), select().user("BASIC$Ann"))
        .rejects(select().user("basic$ann"), select().user("bobby"));
    assertThat(matcher(c -> c.dbName("crm"))).accepts(select().database("CRM")).rejects(select());
    assertThat(matcher(c -> c.applicationName("DBeaver 25.1 - Main")))
        .accepts(select().application("dbeaver 25.1 - main"))
        .rejects(select());
  }

  @Test
  void commandTagAndDigestAreAmongTheValues() {
    assertThat(matcher(c -> c.commandTag("insert", "truncate")))
        .accepts(statement("INSERT"), statement("COPY", "INSERT"), statement("TRUNCATE TABLE"))
        .rejects(statement("COPY"), select());
    assertThat(matcher(c -> c.digest("AB".repeat(16))))
        .accepts(select().digest("ab".repeat(16)))
        .rejects(select());
  }

  @Test
  void readsAndWritesAreToldApart() {
    assertThat(matcher(c -> c.readTable("orders", "customers")))
        .accepts(select(ORDERS, ITEMS))
        .rejects(select(ITEMS), statement("INSERT").writing(ORDERS));
    assertThat(matcher(c -> c.writeTable("orders")))
        .accepts(statement("INSERT").writing(ORDERS))
        .rejects(select(ORDERS));
  }

  @Test
  void storageModesMustBeEqualSets() {
    assertThat(matcher(c -> c.storageMode(COLD)))
        .accepts(select(OLD_ORDERS), statement("DELETE").writing(OLD_ORDERS))
        .rejects(select(ORDERS), select(OLD_ORDERS).writing(ORDERS), select());
    assertThat(matcher(c -> c.storageMode(HOT, COLD)))
        .accepts(select(ORDERS, OLD_ORDERS))
        .rejects(select(ORDERS), select(OLD_ORDERS));
  }

  @Test
  void enginesOverlap() {
    assertThat(matcher(c -> c.engineType(SQE, PQE)))
        .accepts(select(ORDERS).readingForeign("shop.public.remote"))
        .rejects(select(ORDERS), select().readingForeign("shop.lake.clicks"));
    assertThat(matcher(c -> c.engineType(HIVE_QE)))
        .accepts(select().readingForeign("shop.lake.clicks"));
    assertThat(matcher(c -> c.engineType(HQE)))
        .accepts(select(ORDERS))
        .rejects(select(), select().through(VIEW).readingForeign("shop.public.remote"));
  }

  @Test
  void aContainerAddsALabelOnlyIfItHasOne() {
    assertThat(matcher(c -> c.storageMode(COLD))).accepts(select(OLD_ORDERS).through(VIEW));
    assertThat(matcher(c -> c.storageMode(HOT, COLD)))
        .accepts(select(ORDERS).through("shop.archive.order_view"));
    assertThat(matcher(c -> c.storageMode(HOT))).accepts(select().through(VIEW));
  }

  @Test
  void eachLabelComesFromTheMostSpecificPatternThatSetsIt() {
    assertThat(matcher(c -> c.storageMode(HOT))).accepts(select("shop.archive.recent"));
    assertThat(matcher(c -> c.storageMode(COLD).engineType(PQE)))
        .accepts(select("shop.archive.maps"));
  }

  @Test
  void allConditionsMustHoldAndNoneMatchesNothing() {
    assertThat(matcher(c -> c.userName("ann").readTable("orders")))
        .accepts(select(ORDERS).user("ann"))
        .rejects(select(ORDERS), select(ITEMS).user("ann"));
    assertThat(matcher(c -> c.priority(100))).rejects(select(), select(ORDERS));
  }

  @Test
  void triesByPriorityThenQueueThenClassifier() {
    Rules rules =
        Rules.builder()
            .queue(
                "Z",
                q ->
                    q.classifier("urgent", c -> c.priority(51).userName("u1"))
                        .classifier("a", c -> c.userName("u1", "u2", "u3", "u4")))
            .queue(
                "m",
                q ->
                    q.classifier("Y", c -> c.userName("u1", "u2", "u3"))
                        .classifier("x", c -> c.userName("u1", "u2")))
            .build();
    var classifiers = new Classifiers(rules, Rules.DEFAULT_WAREHOUSE);

    assertThat(classify(classifiers, select().user("u1"))).isEqualTo(new Match("Z", "urgent", 0));
    assertThat(classify(classifiers, select().user("u2"))).isEqualTo(new Match("m", "x", 1));
    assertThat(classify(classifiers, select().user("u3"))).isEqualTo(new Match("m", "Y", 2));
    assertThat(classify(classifiers, select().user("u4"))).isEqualTo(new Match("Z", "a", 3));
    assertThat(classify(classifiers, select().user("u4"), select().user("u2")).rank()).isOne();
    assertThat(classify(classifiers, select()))
        .isEqualTo(new Match("default_queue", null, Integer.MAX_VALUE));
  }

  @Test
  void onePartMustMeetAllConditions() {
    var classifiers = only(c -> c.commandTag("DELETE").readTable("orders"));

    assertThat(classify(classifiers, statement("DELETE").reading(ITEMS), select(ORDERS)))
        .extracting(Match::classifier)
        .isNull();
  }

  @Test
  void needsTablesOnlyForConditionsOnThem() {
    assertThat(only(c -> c.userName("ann").commandTag("SELECT")).needsTables()).isFalse();
    assertThat(only(c -> c.readTable("t")).needsTables()).isTrue();
    assertThat(only(c -> c.writeTable("t")).needsTables()).isTrue();
    assertThat(only(c -> c.engineType(SQE)).needsTables()).isTrue();
    assertThat(only(c -> c.storageMode(HOT)).needsTables()).isTrue();
  }

  @Test
  void eachWarehouseHasItsOwnClassifiers() {
    Rules rules =
        Rules.builder()
            .warehouse("etl", w -> w.queue("q", q -> q.classifier("c", c -> c.userName("app"))))
            .build();

    assertThat(classify(new Classifiers(rules, "ETL"), select()).queue()).isEqualTo("q");
    assertThat(classify(new Classifiers(rules, Rules.DEFAULT_WAREHOUSE), select()).queue())
        .isEqualTo("default_queue");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Classifiers(rules, "elt"))
        .withMessage("unknown warehouse \"elt\" in governor.warehouse; did you mean \"etl\"?");
  }

  @Test
  void tellsTheEnginesOfAStatement() {
    Classifiers classifiers = only(c -> {});

    assertThat(classifiers.enginesOf(select(ORDERS, "shop.lake.clicks").build()))
        .containsExactly(HQE, HIVE_QE);
    assertThat(classifiers.enginesOf(select().build())).isEmpty();
  }

  private static Predicate<SubjectBuilder> matcher(Consumer<ClassifierRules.Builder> definition) {
    Classifiers classifiers = only(definition);
    return subject -> classify(classifiers, subject).queue().equals("q");
  }

  private static Classifiers only(Consumer<ClassifierRules.Builder> definition) {
    Rules rules =
        Rules.builder()
            .queue("q", q -> q.classifier("c", definition))
            .table("archive.*", t -> t.storageMode(COLD))
            .table("archive.recent", t -> t.storageMode(HOT))
            .table("archive.maps", t -> t.engineType(PQE))
            .table("lake.*", t -> t.engineType(HIVE_QE))
            .build();
    return new Classifiers(rules, Rules.DEFAULT_WAREHOUSE);
  }

  private static Match classify(Classifiers classifiers, SubjectBuilder... parts) {
    return classifiers.classify(Arrays.stream(parts).map(SubjectBuilder::build).toList());
  }
}
