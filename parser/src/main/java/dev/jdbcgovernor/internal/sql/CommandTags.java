package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.command.CommandTagReader;
import java.util.Set;

/** The command tags that rules may name. */
public final class CommandTags {
  private CommandTags() {}

  /** Every tag that a statement for the database can get, {@code UNKNOWN} included. */
  public static Set<String> all() {
    return CommandTagReader.ALL;
  }
}
