package dev.jdbcgovernor.internal.sql.walk;

/** Ends the reading of a query whose structure is not understood. It may still be valid. */
final class UnsupportedSyntaxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnsupportedSyntaxException() {
    super(null, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
  }
}
