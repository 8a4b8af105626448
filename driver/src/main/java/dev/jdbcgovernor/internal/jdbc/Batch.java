package dev.jdbcgovernor.internal.jdbc;

import dev.jdbcgovernor.internal.sql.SqlFacts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has been added to a statement's batch. */
final class Batch {
  /** The usual batch of a prepared statement, whose entries need no list. It never changes. */
  static final Batch OF_PARAMETERS = new Batch();

  final List<SqlFacts> entries = new ArrayList<>();

  /** The SQL of the last entry that has tags. */
  @Nullable String tagged;
}
