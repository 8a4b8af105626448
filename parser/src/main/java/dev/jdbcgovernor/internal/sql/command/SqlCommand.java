package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one statement's tokens tell. Filled in by this package's readers, then only read. */
public final class SqlCommand {
  private static final Set<Trait> MATCHED_TRAITS =
      Set.of(Trait.CHANGES_ROWS, Trait.WRITES_WITH_WHERE, Trait.WRITES_WITHOUT_WHERE);

  private final Tokens tokens;
  private final String tag;
  private final Set<String> matchingTags = new HashSet<>();
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private final List<TableName> reads = new ArrayList<>();
  private final List<TableName> writes = new ArrayList<>();
  private final List<Tokens> queries = new ArrayList<>();
  private final List<Tokens> opaqueParts = new ArrayList<>();
  private boolean plansQueries = true;
  private @Nullable Control control;
  private @Nullable SqlCommand wrapped;
  private @Nullable SqlCommand explained;

  SqlCommand(Tokens tokens, String tag) {
    this.tokens = tokens;
    this.tag = tag;
    matchingTags.add(tag);
  }

  public Tokens tokens() {
    return tokens;
  }

  public String tag() {
    return tag;
  }

  public Set<String> matchingTags() {
    return Set.copyOf(matchingTags);
  }

  public Set<Trait> traits() {
    return traits;
  }

  /** The sources named outside its {@link #queries}. */
  public List<TableName> reads() {
    return reads;
  }

  /** The targets named outside its {@link #queries}. */
  public List<TableName> writes() {
    return writes;
  }

  /** The queries and DML in it, which take a grammar to understand. */
  public List<Tokens> queries() {
    return queries;
  }

  /** The parts that may name tables but that no grammar of ours covers. */
  public List<Tokens> opaqueParts() {
    return opaqueParts;
  }

  /** False where the server only stores the queries, as for a view. */
  public boolean plansQueries() {
    return plansQueries;
  }

  public @Nullable Control control() {
    return control;
  }

  /** The statement that this one runs, as EXPLAIN ANALYZE does. */
  public @Nullable SqlCommand wrapped() {
    return wrapped;
  }

  /** The statement that an EXPLAIN is about. */
  public @Nullable SqlCommand explained() {
    return explained;
  }

  SqlCommand explaining(SqlCommand inner) {
    explained = inner;
    return this;
  }

  SqlCommand with(Trait... more) {
    Collections.addAll(traits, more);
    return this;
  }

  SqlCommand queued() {
    traits.remove(Trait.NEVER_QUEUES);
    return this;
  }

  /**
   * Lets rules match this statement on another that the server may read in its place. What that one
   * would do to the session is not followed.
   */
  public void orElse(SqlCommand other) {
    if (!other.traits.contains(Trait.NEVER_QUEUES)) {
      queued().naming(other).matchingTags.addAll(other.matchingTags);
      other.traits.stream().filter(MATCHED_TRAITS::contains).forEach(traits::add);
    }
  }

  SqlCommand withControl(@Nullable Control effect) {
    control = effect;
    return this;
  }

  SqlCommand alsoMatching(String otherTag) {
    matchingTags.add(otherTag);
    return this;
  }

  SqlCommand reading(int index) {
    addName(reads, index);
    return this;
  }

  SqlCommand writing(int index) {
    addName(writes, index);
    return this;
  }

  SqlCommand withQuery(Tokens query) {
    queries.add(query);
    return this;
  }

  SqlCommand withOpaquePart(Tokens part) {
    opaqueParts.add(part);
    return this;
  }

  SqlCommand unplanned() {
    plansQueries = false;
    return this;
  }

  /** Takes over the tables of a statement that this one holds but does not run. */
  SqlCommand naming(SqlCommand inner) {
    reads.addAll(inner.reads);
    writes.addAll(inner.writes);
    queries.addAll(inner.queries);
    opaqueParts.addAll(inner.opaqueParts);
    return this;
  }

  /** Takes over the tables and the effects of a statement that is a part of this one. */
  SqlCommand running(SqlCommand inner) {
    traits.addAll(inner.traits);
    queued();
    if (inner.control != null) {
      control = inner.control;
    }
    return naming(inner);
  }

  /** As {@link #running}, and classifiers see this statement as the inner one too. */
  SqlCommand wrapping(SqlCommand inner) {
    wrapped = inner;
    matchingTags.addAll(inner.matchingTags);
    return running(inner);
  }

  private void addName(List<TableName> names, int index) {
    TableName name = tokens.tableName(index);
    if (name != null) {
      names.add(name);
    }
  }
}
