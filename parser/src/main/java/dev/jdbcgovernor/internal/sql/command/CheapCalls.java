package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Recognises health probes and statements that only release locks. They read no table, and call
 * only built-in functions whose time does not depend on the data.
 *
 * <p>Each database has its own lists, because what is built into one may be a user's function in
 * another.
 */
final class CheapCalls {
  /**
   * Syntax and functions that work on their arguments alone, such as those that make a lock's key.
   */
  private static final Set<String> COMMON =
      Keywords.setOf(
          """
          abs and case cast char_length coalesce concat concat_ws current_time current_timestamp
          else extract floor greatest in least left length localtime localtimestamp lower mod not now
          nullif or right round row substr substring then trim upper when where""");

  private static final Map<Family, Set<String>> WITH_ARGUMENTS =
      Map.of(
          Family.POSTGRESQL,
          Keywords.setOf(
              """
                  current_schemas current_setting date_part date_trunc hashtext hashtextextended md5
                  pg_wal_lsn_diff timezone to_char"""),
          Family.MARIADB,
          Keywords.setOf(
              "conv crc32 curtime if ifnull md5 sha1 sha2 sysdate unix_timestamp utc_timestamp"));

  /** With an argument, such a name is an overload of the user's. */
  private static final Map<Family, Set<String>> WITHOUT_ARGUMENTS =
      Map.of(
          Family.POSTGRESQL,
          Keywords.setOf(
              """
                  clock_timestamp current_database current_schema inet_client_addr inet_server_addr
                  inet_server_port pg_backend_pid pg_current_wal_lsn pg_is_in_recovery
                  pg_last_wal_receive_lsn pg_last_wal_replay_lsn pg_last_xact_replay_timestamp
                  pg_postmaster_start_time statement_timestamp transaction_timestamp version"""),
          Family.MARIADB,
          Keywords.setOf(
              """
                  connection_id curdate current_date current_user database schema session_user
                  system_user user utc_date utc_time version"""),
          Family.H2,
          Keywords.setOf(
              "current_date current_schema current_user database h2version readonly schema session_id user version"),
          Family.STANDARD,
          Keywords.setOf(
              """
                  current_database current_date current_schema current_user current_version database
                  database_version db_name getdate getutcdate sqlite_version sysdatetime user version"""));

  private static final Set<String> POSTGRESQL_UNLOCKS =
      Keywords.setOf("pg_advisory_unlock pg_advisory_unlock_shared pg_advisory_unlock_all");
  private static final Set<String> MARIADB_UNLOCKS =
      Keywords.setOf("release_lock release_all_locks");

  private final Tokens tokens;
  private final Family family;
  private final boolean unlocks;

  private CheapCalls(SqlCommand command, Family family) {
    this.tokens = command.tokens();
    this.family = family;
    this.unlocks = command.traits().contains(Trait.RELEASES_LOCK);
  }

  /** The command must already have its effects. */
  static boolean areAllOf(SqlCommand command, Family family) {
    return !command.traits().contains(Trait.CHANGES_ROWS)
        && new CheapCalls(command, family).isCheap();
  }

  /** Whether the statement calls a function that is not known to be cheap. */
  static boolean hasCostlyCall(SqlCommand command, Family family) {
    CheapCalls calls = new CheapCalls(command, family);
    return IntStream.range(1, command.tokens().size())
        .anyMatch(i -> calls.isCall(i) && !calls.isCheapFunction(i));
  }

  private boolean isCheap() {
    // Oracle calls a function that has no arguments by its name alone.
    if (!onlyEvaluates()
        || (family == Family.STANDARD && tokens.contains("dual") && BareNames.occurIn(tokens))) {
      return false;
    }
    for (int i = 1; i < tokens.size(); i++) {
      if (!isCheapAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** H2's CALL takes any expression. Elsewhere it runs a procedure, unless it is JDBC's escape. */
  private boolean onlyEvaluates() {
    if (tokens.is(0, "call")) {
      return tokens.size() > 1 && (family == Family.H2 || isUnlock(tokens.afterName(1) - 1));
    }
    return tokens.isAny(0, "select", "values") || (tokens.is(0, "do") && tokens.size() > 1);
  }

  private boolean isCheapAt(int i) {
    if (tokens.isAny(i, "select", "table", "join", "for", "exec", "execute")) {
      return false;
    } else if (tokens.is(i, "into")) {
      return family == Family.MARIADB && tokens.word(i + 1).startsWith("@");
    } else if (tokens.is(i, "from")) {
      return (tokens.is(i - 2, "(") && tokens.isAny(i - 3, "extract", "substring"))
          || namesNoTable(i);
    } else if (tokens.is(i, ".")) {
      // Any other dot may stand for a user's function, or for a sequence as in s.nextval.
      return tokens.word(i - 1).startsWith("@@")
          || (family == Family.POSTGRESQL && tokens.name(i - 1).equals("pg_catalog"))
          || isDummyTable(i - 1);
    }
    return !isCall(i) || isCheapFunction(i);
  }

  private boolean isCall(int i) {
    return tokens.isName(i) && tokens.is(i + 1, "(") && !tokens.isAny(i - 1, "::", "as");
  }

  /** Whether the FROM clause has one item, which is a call or a table that stands for none. */
  private boolean namesNoTable(int from) {
    return (isDummyTable(from + 1) || tokens.is(tokens.afterName(from + 1), "("))
        && tokens.isName(from + 1)
        && tokens.find(from, ",") == tokens.size();
  }

  private boolean isDummyTable(int i) {
    return (tokens.is(i, "dual") && !tokens.is(i + 1, "."))
        || tokens.startWith(i, "sysibm", ".", "sysdummy1");
  }

  private boolean isCheapFunction(int i) {
    String name = tokens.name(i);
    return COMMON.contains(name)
        || WITH_ARGUMENTS.getOrDefault(family, Set.of()).contains(name)
        || (tokens.is(i + 2, ")")
            && WITHOUT_ARGUMENTS.getOrDefault(family, Set.of()).contains(name))
        || isUnlock(i)
        || (unlocks && name.equals("unnest"));
  }

  /** An unknown database may be a relative of either. */
  private boolean isUnlock(int i) {
    String name = tokens.name(i);
    return switch (family) {
      case POSTGRESQL -> POSTGRESQL_UNLOCKS.contains(name);
      case MARIADB -> MARIADB_UNLOCKS.contains(name);
      case STANDARD -> POSTGRESQL_UNLOCKS.contains(name) || MARIADB_UNLOCKS.contains(name);
      case H2 -> false;
    };
  }
}
