package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The identifiers that may be the tables of SQL that we could not parse. Too many is safer than too
 * few: a name that is no table matches no rule.
 *
 * <p>Their number is bounded. Names in the place of a table have a bound of their own, so a long
 * list of columns cannot crowd them out.
 */
public final class TableCandidates {
  private static final int MAX_EVIDENT_TABLES = 1024;
  private static final int MAX_OTHER_NAMES = 128;

  private final Tokens tokens;
  private final Set<TableName> sources = new LinkedHashSet<>();
  private final Set<TableName> targets = new LinkedHashSet<>();
  private final Set<TableName> others = new LinkedHashSet<>();
  private boolean hasUnclearTarget;
  private boolean hasJoinOrSubquery;

  public TableCandidates(Tokens tokens) {
    this.tokens = tokens;
    scan();
  }

  public Set<TableName> reads() {
    Set<TableName> reads = new LinkedHashSet<>(sources);
    reads.addAll(others);
    return reads;
  }

  public Set<TableName> writes() {
    Set<TableName> writes = new LinkedHashSet<>(targets);
    if (hasUnclearTarget) {
      writes.addAll(reads());
    }
    return writes;
  }

  public boolean hasJoinOrSubquery() {
    return hasJoinOrSubquery;
  }

  private void scan() {
    BitSet inFromClause = new BitSet(); // by depth
    int depth = 0;
    boolean tableExpected = false;
    for (int i = 0; i < tokens.size(); i = Math.max(i + 1, tokens.afterName(i))) {
      if (tokens.nesting(i) > 0) {
        inFromClause.set(++depth, tableExpected);
        hasJoinOrSubquery |= i > 0 && tokens.is(i + 1, "select");
      } else if (tokens.nesting(i) < 0) {
        depth = Math.max(0, depth - 1);
        tableExpected = false;
      } else if (tokens.is(i, ",")) {
        tableExpected = inFromClause.get(depth);
        hasJoinOrSubquery |= tableExpected;
      } else if (!tokens.isName(i)) {
        tableExpected = false;
      } else if (tokens.isAny(i, "from", "join", "straight_join", "using", "table", "update")) {
        hasJoinOrSubquery |= tokens.isAny(i, "join", "straight_join", "using");
        inFromClause.set(depth);
        tableExpected = true;
      } else if (tokens.isAny(i, "select", "where", "set", "by", "values", "returning")) {
        inFromClause.clear(depth);
        tableExpected = false;
      } else if (!tokens.isAny(i, "only", "lateral")) {
        addName(i, tableExpected);
        tableExpected = false;
      }
      if (WritingVerbs.startsWrite(tokens, i)) {
        addTarget(i);
      }
    }
  }

  private void addName(int i, boolean isEvident) {
    if (isEvident) {
      add(sources, MAX_EVIDENT_TABLES, i);
    } else {
      add(others, MAX_OTHER_NAMES, i);
    }
  }

  private void addTarget(int verb) {
    int target = DmlTargets.targetIndex(tokens, verb);
    add(targets, MAX_EVIDENT_TABLES, target);
    int next = tokens.skip(tokens.afterName(target), "as");
    if (tokens.isName(next) && !Keywords.isReserved(tokens, next)) {
      next++; // an alias
    }
    // With several tables, the first name may be an alias or only one of the targets.
    boolean isSingleTable =
        tokens.is(verb, "update")
            ? tokens.is(next, "set")
            : !tokens.is(verb, "delete") || !tokens.isAny(next, ",", "from", ".");
    hasUnclearTarget |=
        !isSingleTable || !tokens.isName(target) || Keywords.isReserved(tokens, target);
  }

  private void add(Set<TableName> names, int limit, int i) {
    if (names.size() < limit
        && !Keywords.isReserved(tokens, i)
        && !tokens.word(i).startsWith("@")) {
      TableName name = tokens.tableName(i);
      if (name != null) {
        names.add(name);
      }
    }
  }
}
