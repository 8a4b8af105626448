package dev.jdbcgovernor.internal.rules;

/** A value of {@code max_concurrency} or {@code reserve}: a number, or {@link #AUTO}. */
public record Concurrency(int statements) {
  public static final Concurrency AUTO = new Concurrency(Integer.MIN_VALUE);

  @Override
  public String toString() {
    return equals(AUTO) ? "auto" : Integer.toString(statements);
  }
}
