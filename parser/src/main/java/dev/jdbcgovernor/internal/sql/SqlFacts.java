package dev.jdbcgovernor.internal.sql;

import java.util.List;

/**
 * What is known of one string of SQL. Immutable. Texts of the same shape share an instance while it
 * is cached, so equality is identity.
 */
public final class SqlFacts {
  private static final int BYTES_PER_STATEMENT = 768;
  private static final int BYTES_PER_SHAPE_CHAR = 16;

  private final List<StatementFacts> statements;
  private final String digest;
  private final String normalized;
  private final UncertainNames uncertainNames;
  private final int shapeLength;

  SqlFacts(
      List<StatementFacts> statements,
      String digest,
      String normalized,
      UncertainNames uncertainNames,
      int shapeLength) {
    this.statements = List.copyOf(statements);
    this.digest = digest;
    this.normalized = normalized;
    this.uncertainNames = uncertainNames;
    this.shapeLength = shapeLength;
  }

  /** Every statement, in order; none for blank text. Those of one shape share an instance. */
  public List<StatementFacts> statements() {
    return statements;
  }

  /** 32 hexadecimal digits, stable across releases. Of a single statement, its own digest. */
  public String digest() {
    return digest;
  }

  /**
   * The text without literals, comments or passwords, which is safe to show. It is cut if it is
   * long, and where the end of a string or a comment is not certain.
   */
  public String normalized() {
    return normalized;
  }

  /** False for a table whose name may really be a word inside a string or a comment. */
  public boolean mayShow(QualifiedName table) {
    return !uncertainNames.includePartOf(table);
  }

  /** Roughly what it holds on to, most of which is scope trees. */
  public int estimatedBytes() {
    return statements.size() * BYTES_PER_STATEMENT + shapeLength * BYTES_PER_SHAPE_CHAR;
  }

  @Override
  public String toString() {
    return normalized;
  }
}
