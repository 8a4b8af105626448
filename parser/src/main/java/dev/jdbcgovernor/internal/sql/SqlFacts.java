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
  private final int shapeLength;

  SqlFacts(List<StatementFacts> statements, String digest, String normalized, int shapeLength) {
    this.statements = List.copyOf(statements);
    this.digest = digest;
    this.normalized = normalized;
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

  /** The text without literals, comments or passwords, and cut if long: safe to show. */
  public String normalized() {
    return normalized;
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
