package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.command.CalledRoutines;
import dev.jdbcgovernor.internal.sql.command.SqlCommand;
import dev.jdbcgovernor.internal.sql.command.Trait;
import dev.jdbcgovernor.internal.sql.scope.Resolution;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of one statement. Immutable. */
public final class StatementFacts {
  private final String commandTag;
  private final Set<String> matchingTags;
  private final String digest;
  private final Set<String> matchingDigests;
  private final Set<Trait> traits;
  private final @Nullable Control control;
  private final Set<SessionUse> sessionUses;
  private final Set<String> calledRoutines;
  private final References references;
  private final @Nullable StatementFacts explained;

  StatementFacts(
      SqlCommand command,
      String digest,
      Set<String> matchingDigests,
      Set<SessionUse> sessionUses,
      References references,
      @Nullable StatementFacts explained) {
    this.explained = explained;
    this.commandTag = command.tag();
    this.matchingTags = command.matchingTags();
    this.digest = digest;
    this.matchingDigests = matchingDigests;
    this.traits = command.traits();
    this.control = command.control();
    this.sessionUses = sessionUses;
    this.calledRoutines = CalledRoutines.in(command.tokens());
    this.references = references;
  }

  /** One of {@link CommandTags#all()}, or {@link GovernorCommand#TAG}. */
  public String commandTag() {
    return commandTag;
  }

  /** The tags that a classifier sees: COPY FROM is also INSERT, EXPLAIN ANALYZE x is also x. */
  public Set<String> matchingTags() {
    return matchingTags;
  }

  /** 32 hexadecimal digits, stable across releases. */
  public String digest() {
    return digest;
  }

  /** The digests that a classifier sees: its own, and that of x for EXPLAIN ANALYZE x. */
  public Set<String> matchingDigests() {
    return matchingDigests;
  }

  /** Whether all its structure was understood. In a part that was not, names count as tables. */
  public boolean parsed() {
    return references.parsed();
  }

  /** The tables and views that it names as sources. */
  public List<TableName> readTables() {
    return references.reads();
  }

  /** Those of its {@link #readTables} that its rows come from, as far as it was parsed. */
  public List<TableName> fromTables() {
    return references.fromTables();
  }

  /** Those of its {@link #readTables} that subqueries in its expressions read. */
  public List<TableName> subqueryTables() {
    return references.subqueryTables();
  }

  /** The targets of DML, DDL and maintenance commands, also under a plain EXPLAIN. */
  public List<TableName> writeTables() {
    return references.writes();
  }

  /** Transaction control, settings, health probes, and what only releases locks. */
  public boolean neverQueues() {
    return traits.contains(Trait.NEVER_QUEUES);
  }

  /** Whether running it changes rows of its written tables. */
  public boolean changesRows() {
    return traits.contains(Trait.CHANGES_ROWS);
  }

  /** Whether every UPDATE and DELETE that it runs has a WHERE; null if it runs none. */
  public @Nullable Boolean hasWhere() {
    if (traits.contains(Trait.WRITES_WITHOUT_WHERE)) {
      return false;
    }
    return traits.contains(Trait.WRITES_WITH_WHERE) ? true : null;
  }

  /** Whether running it may change tables, columns, views or rights. */
  public boolean changesCatalog() {
    return traits.contains(Trait.CHANGES_CATALOG);
  }

  /** Whether its written table is a new temporary table or view. */
  public boolean createsTemporary() {
    return traits.contains(Trait.CREATES_TEMPORARY);
  }

  /** Whether it creates a table or view with IF NOT EXISTS. */
  public boolean createsOnlyIfAbsent() {
    return traits.contains(Trait.CREATES_ONLY_IF_ABSENT);
  }

  /** Whether it creates a table with ON COMMIT DROP. */
  public boolean dropsAtCommit() {
    return traits.contains(Trait.DROPS_AT_COMMIT);
  }

  /** Whether it is a SET that lasts for one transaction, such as PostgreSQL's SET LOCAL. */
  public boolean setsForTransaction() {
    return traits.contains(Trait.SETS_FOR_TRANSACTION);
  }

  /** Whether it is a SET that other sessions see too, such as SET GLOBAL or SET PASSWORD. */
  public boolean setsForServer() {
    return traits.contains(Trait.SETS_FOR_SERVER);
  }

  /** Whether it is an EXPLAIN whose list of options asks for a FORMAT other than TEXT. */
  public boolean explainsInOtherFormat() {
    return traits.contains(Trait.EXPLAINS_IN_OTHER_FORMAT);
  }

  /** Whether it is ANALYZE (PREDICATE). */
  public boolean analyzesPredicateColumns() {
    return traits.contains(Trait.ANALYZES_PREDICATE_COLUMNS);
  }

  /**
   * The functions and procedures that its text calls, without their schemas, and in lower case
   * unless they are quoted. Other names that stand before a parenthesis, such as types, count too.
   */
  public Set<String> calledRoutines() {
    return calledRoutines;
  }

  /** Whether it locks the tables that it reads, or rows of them. */
  public boolean locksRows() {
    return traits.contains(Trait.LOCKS_ROWS);
  }

  /** Whether it takes an advisory or user-level lock. */
  public boolean takesNamedLock() {
    return traits.contains(Trait.TAKES_NAMED_LOCK);
  }

  /** Whether it takes a lock that outlives the transaction. */
  public boolean takesSessionLock() {
    return traits.contains(Trait.TAKES_SESSION_LOCK);
  }

  /** Whether it may give up a lock without ending the transaction. */
  public boolean releasesLock() {
    return traits.contains(Trait.RELEASES_LOCK);
  }

  /** Functions, views, and the rows of a VALUES list after the first are not looked into. */
  public Set<SessionUse> sessionUses() {
    return sessionUses;
  }

  /** Whether its own text has a join, a subquery or a CTE. Views are not looked into. */
  public boolean hasJoinOrSubquery() {
    return references.hasJoinOrSubquery();
  }

  /** What it does to the session, if anything that we follow. */
  public @Nullable Control control() {
    return control;
  }

  /**
   * Its predicate columns, traced through subqueries, CTEs and views to base tables, sorted by
   * table and column. Computed on each call. Names that the schema does not know are left out.
   */
  public List<PredicateColumn> predicateColumns(SchemaLookup schema) {
    return resolve(schema).predicateColumns();
  }

  /** For an EXPLAIN, the statement that it is about. */
  public @Nullable StatementFacts explained() {
    return explained;
  }

  Resolution resolve(SchemaLookup schema) {
    return Resolution.of(references.tree(), schema, view -> view.definition().references.tree());
  }

  @Override
  public String toString() {
    return commandTag + " " + digest;
  }
}
