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

  /**
   * The tables with everything that counts as them: what is behind a view, a partition's parents.
   */
  public Collection<TableInfo> expand(List<TableInfo> tables) {
    Map<QualifiedName, TableInfo> all = new LinkedHashMap<>();
    List<TableInfo> level = tables;
    for (int depth = 0; depth < MAX_DEPTH && !level.isEmpty(); depth++) {
      List<TableInfo> next = new ArrayList<>();
      Set<QualifiedName> related = new LinkedHashSet<>();
      for (TableInfo table : level) {
        if (all.putIfAbsent(table.name(), table) == null) {
          related.addAll(table.related());
          if (table.related().isEmpty()) {
            definitionOf(table).ifPresent(view -> next.addAll(resolve(view.readTables())));
          }
        }
      }
      Map<QualifiedName, TableInfo> found = lookUp(related);
      for (QualifiedName name : related) {
        next.add(found.getOrDefault(name, TableInfo.undescribed(name, TableInfo.Kind.UNKNOWN)));
      }
      level = next;
    }
    return all.values();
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
    if (vendor.isTemporary(name, context)) {
      QualifiedName temporary = vendor.temporary(name, context);
      TableInfo known = found.get(temporary);
      return new TableInfo(
          temporary,
          TableInfo.Kind.TEMPORARY,
          true,
          known == null ? List.of() : known.columns(),
          List.of(),
          "");
    }
    // The catalog was read as the user that logged in, which says nothing of another role's rights.
    boolean mustBeSearchable = name.schema() == null && context.role().equals(context.user());
    for (QualifiedName candidate : vendor.candidates(name, context)) {
      TableInfo table = found.get(candidate);
      if (table != null && (table.searchable() || !mustBeSearchable)) {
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
    Found found = catalog.apply(names);
    complete &= found.complete();
    return found.tables();
  }
}
