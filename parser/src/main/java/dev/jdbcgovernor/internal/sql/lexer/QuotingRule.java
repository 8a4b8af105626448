package dev.jdbcgovernor.internal.sql.lexer;

/** A rule that some databases have and others lack, and that moves the end of a quoted text. */
enum QuotingRule {
  /** {@code 'it\'s'} is one string. */
  BACKSLASH_ESCAPES,
  NESTED_COMMENTS,
  /** Every {@code [} opens a name, as in {@code [Bob's total]}. */
  BRACKETED_NAMES,
  /** {@code #} and {@code //} start a comment. */
  MORE_LINE_COMMENTS
}
