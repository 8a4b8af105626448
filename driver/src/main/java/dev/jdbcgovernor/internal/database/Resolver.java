package dev.jdbcgovernor.internal.database;

import dev.jdbcgovernor.internal.sql.FactsCache;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.Relation;
import dev.jdbcgovernor.internal.sql.SchemaLookup;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.View;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import dev.jdbcgovernor.internal.vendor.SessionViews;
import dev.jdbcgovernor.internal.vendor.TableInfo;
import dev.jdbcgovernor.internal.vendor.Vendor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Resolves the names of one statement in one session. Used by one thread, and then dropped. */
public final class Resolver implements SchemaLookup {
  private static final int MAX_DEPTH = 32;

  /**
   * @param complete false if the database could not be asked
   */
  record Found(Map<QualifiedName, TableInfo> tables, boolean complete) {}

  private final Vendor vendor;
  private final SessionContext context;
  private final Function<Set<QualifiedName>, Found> catalog;
  private boolean complete = true;

  Resolver(Vendor vendor, SessionContext context, Function<Set<QualifiedName>, Found> catalog) {
    this.vendor = vendor;
    this.context = context;
    this.catalog = catalog;
  }

  /** False if some answer so far was a guess, because the database could not be asked. */
  public boolean isComplete() {
    return complete;
  }

  /** A resolver for a session that sees these tables otherwise than the catalog does. */
  public Resolver overlaidWith(Map<QualifiedName, TableInfo> own) {
    return new Resolver(
        vendor,
        context,
        names -> {
          Found shared = catalog.apply(names);
          Map<QualifiedName, TableInfo> tables = new HashMap<>(shared.tables());
          tables.putAll(own);
          return new Found(tables, shared.complete());
        });
  }

  /** What running a statement reads and writes, with everything that counts as those tables. */
  public record Tables(Collection<TableInfo> read, Collection<TableInfo> written) {}

  public Tables tablesOf(StatementFacts statement) {
    List<TableInfo> read = new ArrayList<>(resolve(statement.readTables()));
    List<TableInfo> targets = resolve(statement.writeTables());
    Collection<TableInfo> written = expandWritten(targets);
    for (TableInfo table : statement.changesRows() ? written : List.<TableInfo>of()) {
      definitionOf(table).ifPresent(view -> read.addAll(resolve(view.subqueryTables())));
      read.addAll(describe(table.refreshedFrom()));
    }
    return new Tables(expand(read), written);
  }

  /**
   * The tables with everything that counts as them: what is behind a view, a partition's parents.
   */
  public Collection<TableInfo> expand(List<TableInfo> tables) {
    return expand(tables, this::behind);
  }

  /** The same for a write, which does not change the tables of a view's subqueries. */
  public Collection<TableInfo> expandWritten(List<TableInfo> tables) {
    return expand(
        tables,
        table ->
            definitionOf(table)
                .filter(view -> !view.subqueryTables().isEmpty() && view.parsed())
                .map(view -> resolve(view.fromTables()))
                .orElseGet(() -> behind(table)));
  }

  private Collection<TableInfo> expand(
      List<TableInfo> tables, Function<TableInfo, List<TableInfo>> step) {
    Map<QualifiedName, TableInfo> all = new LinkedHashMap<>();
    List<TableInfo> level = tables;
    for (int depth = 0; depth < MAX_DEPTH && !level.isEmpty(); depth++) {
      List<TableInfo> next = new ArrayList<>();
      for (TableInfo table : level) {
        if (all.putIfAbsent(table.name(), table) == null) {
          next.addAll(step.apply(table));
        }
      }
      level = next;
    }
    return all.values();
  }

  private List<TableInfo> behind(TableInfo table) {
    SessionViews.Definition own = context.views().byName().get(table.name());
    if (own != null) {
      return new Resolver(vendor, own.madeIn().withViews(context.views()), this::ask)
          .resolve(own.tables());
    }
    return table.related().isEmpty()
        ? definitionOf(table).map(view -> resolve(view.readTables())).orElse(List.of())
        : describe(table.related());
  }

  private List<TableInfo> describe(List<QualifiedName> names) {
    Map<QualifiedName, TableInfo> found = lookUp(new LinkedHashSet<>(names));
    return names.stream()
        .map(name -> found.getOrDefault(name, TableInfo.undescribed(name, TableInfo.Kind.UNKNOWN)))
        .toList();
  }

  @Override
  public @Nullable Relation find(TableName name) {
    TableInfo table = resolve(List.of(name)).get(0);
    if (table.columns().isEmpty()) {
      return null;
    }
    View view = definitionOf(table).map(definition -> new View(definition, this)).orElse(null);
    return new Relation(table.name(), table.columns(), view);
  }

  @Override
  public boolean sameName(Identifier written, String stored) {
    return vendor.isSameColumn(written, stored, context);
  }

  /** The table that each name means. */
  public List<TableInfo> resolve(List<TableName> names) {
    Set<QualifiedName> candidates = new LinkedHashSet<>();
    for (TableName name : names) {
      if (!vendor.isTemporary(name, context)) {
        candidates.addAll(vendor.candidates(name, context));
      }
    }
    Map<QualifiedName, TableInfo> found = lookUp(candidates);
    return names.stream().map(name -> choose(name, found)).toList();
  }

  private TableInfo choose(TableName name, Map<QualifiedName, TableInfo> found) {
    QualifiedName view = context.views().findTemporary(name, context, vendor);
    if (view != null) {
      return TableInfo.undescribed(view, TableInfo.Kind.VIEW);
    } else if (vendor.isTemporary(name, context)) {
      QualifiedName temporary = vendor.temporary(name, context);
      TableInfo known = found.get(temporary);
      return new TableInfo(
          temporary,
          TableInfo.Kind.TEMPORARY,
          true,
          known == null ? List.of() : known.columns(),
          List.of(),
          List.of(),
          "");
    }
    // The catalog was read as the user that logged in, which says nothing of another role's rights.
    boolean mustBeSearchable = name.schema() == null && context.role().equals(context.user());
    for (QualifiedName candidate : vendor.candidates(name, context)) {
      TableInfo table = found.get(candidate);
      if (context.views().byName().containsKey(candidate)) {
        return TableInfo.undescribed(candidate, TableInfo.Kind.VIEW);
      } else if (table != null && (table.searchable() || !mustBeSearchable)) {
        return table;
      }
    }
    return TableInfo.undescribed(vendor.presumed(name, context), TableInfo.Kind.UNKNOWN);
  }

  /** Servers print a view's tables in full, so the session does not matter. */
  private Optional<StatementFacts> definitionOf(TableInfo table) {
    if (table.viewSql().isEmpty()) {
      return Optional.empty();
    }
    return FactsCache.shared(context.dialect()).of(table.viewSql()).statements().stream()
        .findFirst();
  }

  private Map<QualifiedName, TableInfo> lookUp(Set<QualifiedName> names) {
    return ask(names).tables();
  }

  private Found ask(Set<QualifiedName> names) {
    Found found = catalog.apply(names);
    complete &= found.complete();
    return found;
  }
}
