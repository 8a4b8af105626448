package dev.jdbcgovernor.internal.plan;

import dev.jdbcgovernor.internal.admission.Warehouse;
import dev.jdbcgovernor.internal.analyze.TableUsage;
import dev.jdbcgovernor.internal.database.Catalog;
import dev.jdbcgovernor.internal.database.Resolver;
import dev.jdbcgovernor.internal.rules.Classifiers;
import dev.jdbcgovernor.internal.rules.Match;
import dev.jdbcgovernor.internal.rules.Subject;
import dev.jdbcgovernor.internal.rules.TagIndex;
import dev.jdbcgovernor.internal.sql.CommentTags;
import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.FactsCache;
import dev.jdbcgovernor.internal.sql.PredicateColumn;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the statements of all sessions with one context and warehouse that meet the same tag
 * conditions.
 */
public final class Planner {
  final Warehouse warehouse;
  final Plans plans;
  private final SessionContext context;
  private final Set<String> tags;
  private final FactsCache facts;

  Planner(Plans plans, Warehouse warehouse, SessionContext context, Set<String> tags) {
    this.tags = tags;
    this.plans = plans;
    this.warehouse = warehouse;
    this.context = context;
    this.facts = FactsCache.shared(context.dialect());
  }

  public SessionContext context() {
    return context;
  }

  /** Null counts as blank, and is left for the driver to reject. */
  public SqlFacts factsOf(@Nullable String sql) {
    return facts.of(sql == null ? "" : sql);
  }

  public Plan plan(SqlFacts sql) {
    return plan(sql, TimingSampler.now());
  }

  public Plan plan(SqlFacts sql, long now) {
    return plans.plan(this, sql, now);
  }

  /**
   * The plans of a batch's distinct entries, with the one that decides its queue first.
   *
   * @param improve may replace a plan that is a guess
   */
  public List<Plan> planBatch(List<SqlFacts> batch, UnaryOperator<Plan> improve) {
    List<Plan> all = new ArrayList<>();
    for (SqlFacts entry : new LinkedHashSet<>(batch)) {
      Plan plan = improve.apply(plan(entry));
      all.add(!all.isEmpty() && plan.outranks(all.get(0)) ? 0 : all.size(), plan);
    }
    return all;
  }

  /** These follow from the text alone, so a plan that is out of date will do. */
  public Effects effectsOf(SqlFacts sql) {
    Plan recent = plans.recent(this, sql);
    return (recent != null ? recent : plan(sql)).effects();
  }

  /** The tags in a text's comments, as far as the rules ask about them. */
  public Map<String, String> commentTags(@Nullable String sql) {
    Set<String> keys = tagIndex().keys();
    return sql == null || keys.isEmpty() ? Map.of() : CommentTags.in(sql, context.dialect(), keys);
  }

  /** Likewise, with those of the calling thread. */
  public Map<String, String> tagsOf(@Nullable String sql) {
    TagIndex index = tagIndex();
    return index.isEmpty() ? Map.of() : ThreadTags.over(commentTags(sql), index.keys());
  }

  /** The planner for statements with these tags. */
  public Planner tagged(Map<String, String> statementTags) {
    Set<String> met = statementTags.isEmpty() ? Set.of() : tagIndex().matching(statementTags);
    return met.isEmpty() ? this : plans.planner(warehouse, context, met);
  }

  private TagIndex tagIndex() {
    return warehouse.ruleset().classifiers().tags();
  }

  /** Says everything about a statement, whether or not the rules need it. */
  public Explanation explain(SqlFacts sql) {
    Warehouse.Ruleset ruleset = warehouse.ruleset();
    List<Subject> subjects = new ArrayList<>();
    Set<String> columns = new TreeSet<>();
    forEachPart(
        sql,
        (statement, session) -> {
          Resolver resolver = plans.catalog.resolver(session);
          subjects.add(subject(statement, session, resolver));
          for (PredicateColumn column : statement.predicateColumns(resolver)) {
            columns.add(column.table() + "." + column.column());
          }
        });
    Match match = Routing.of(ruleset, ruleset.classifiers().classify(subjects), sql).match();
    List<String> engines =
        Explanation.sorted(
            subjects.stream()
                .flatMap(subject -> ruleset.classifiers().enginesOf(subject).stream()));
    return new Explanation(
        warehouse.name(), match, sql, subjects, engines, columns, Plan.neverQueues(sql));
  }

  Plan planInPlace(Plan guess, Connection application, boolean shareable) {
    Catalog catalog = plans.catalog;
    return catalog.mayReadInPlace()
        ? plans.replace(
            build(
                guess.facts(),
                guess,
                session -> catalog.resolverInPlace(session, application, shareable)))
        : guess;
  }

  /**
   * @param resolvers read what is not cached; they are used only if that could change the queue
   */
  Plan build(SqlFacts sql, @Nullable Plan outdated, Function<SessionContext, Resolver> resolvers) {
    Warehouse.Ruleset ruleset = warehouse.ruleset();
    long epoch = plans.catalog.epoch();
    Classifiers classifiers = ruleset.classifiers();
    boolean needsTables = classifiers.needsTables() && !Plan.neverQueues(sql);
    Subjects subjects = subjects(sql, needsTables ? plans.catalog::cachedResolver : null);
    Plan.CatalogUse catalogUse = Plan.CatalogUse.NONE;
    if (needsTables && classifiers.dependsOnTables(subjects.parts())) {
      subjects = subjects.complete() ? subjects : subjects(sql, resolvers);
      catalogUse = subjects.complete() ? Plan.CatalogUse.READ : Plan.CatalogUse.GUESSED;
      plans.missingTables.planned(warehouse, context);
    }
    Match match = classifiers.classify(subjects.parts());

    TableUsage usage = null;
    if (outdated != null
        && outdated.epoch == epoch
        && outdated.ruleset.analyzeRules().agreesWith(ruleset.analyzeRules())) {
      usage = outdated.usage();
    } else if (!warehouse.observesOnly() && plans.statistics != null) {
      usage = plans.statistics.usageOf(sql, context, ruleset.analyzeRules());
    }
    StatementFacts explained =
        sql.statements().size() == 1 ? sql.statements().get(0).explained() : null;
    if (explained != null && needsTables && catalogUse == Plan.CatalogUse.NONE) {
      catalogUse = Plan.CatalogUse.READ;
    }
    Match ofExplained =
        explained == null
            ? null
            : classifiers.classify(
                List.of(
                    subject(explained, context, needsTables ? resolvers.apply(context) : null)));
    return new Plan(
        this,
        ruleset,
        epoch,
        catalogUse,
        sql,
        Routing.of(ruleset, match, sql),
        ofExplained,
        usage,
        outdated != null);
  }

  /**
   * A part is read in the session as the earlier parts leave it, as in {@code USE x; SELECT ...}.
   */
  private void forEachPart(SqlFacts sql, BiConsumer<StatementFacts, SessionContext> action) {
    SessionContext session = context;
    Set<StatementFacts> seen = new HashSet<>();
    for (StatementFacts statement : sql.statements()) {
      if (seen.add(statement)) {
        action.accept(statement, session);
      }
      if (statement.control() instanceof Control.Assign assign) {
        session = session.after(assign, context);
        seen.clear();
      } else if (statement.commandTag().endsWith(" VIEW")) {
        session = session.withViewsAfter(statement, plans.catalog.vendor());
      }
    }
  }

  private Subject subject(
      StatementFacts statement, SessionContext session, @Nullable Resolver resolver) {
    Resolver.Tables tables =
        resolver == null ? new Resolver.Tables(List.of(), List.of()) : resolver.tablesOf(statement);
    Collection<TableInfo> read = tables.read();
    Collection<TableInfo> written = tables.written();
    List<TableInfo> all = Stream.concat(read.stream(), written.stream()).toList();
    return new Subject(
        session.user(),
        session.catalog(),
        session.applicationName(),
        statement.matchingTags(),
        statement.matchingDigests(),
        names(read, kind -> true),
        names(written, kind -> true),
        names(all, kind -> kind == TableInfo.Kind.FOREIGN),
        names(all, kind -> kind == TableInfo.Kind.VIEW || kind == TableInfo.Kind.PARTITIONED),
        tags,
        statement.hasWhere());
  }

  private static Set<QualifiedName> names(
      Collection<TableInfo> tables, Predicate<TableInfo.Kind> wanted) {
    return tables.stream()
        .filter(table -> wanted.test(table.kind()))
        .map(TableInfo::name)
        .collect(Collectors.toSet());
  }

  /**
   * @param resolvers null to leave the tables out
   */
  private Subjects subjects(SqlFacts sql, @Nullable Function<SessionContext, Resolver> resolvers) {
    Set<Subject> subjects = new LinkedHashSet<>();
    List<Resolver> used = new ArrayList<>();
    forEachPart(
        sql,
        (statement, session) -> {
          Resolver resolver = resolvers == null ? null : resolvers.apply(session);
          subjects.add(subject(statement, session, resolver));
          if (resolver != null) {
            used.add(resolver);
          }
        });
    return new Subjects(List.copyOf(subjects), used.stream().allMatch(Resolver::isComplete));
  }

  /**
   * @param complete false if the catalog had no current answer for some table
   */
  private record Subjects(List<Subject> parts, boolean complete) {}
}
