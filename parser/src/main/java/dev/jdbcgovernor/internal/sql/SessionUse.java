package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a statement's expressions need of the very session, or server, that they run in. */
public enum SessionUse {
  /** Its settings, variables, identity or activity. */
  READS_STATE,
  /** The value that it last took from a sequence or an identity column. */
  READS_LAST_VALUE,
  /** How many rows its previous statement found or changed. */
  READS_LAST_COUNT,
  DRAWS_VALUE,
  SETS_STATE;

  private static final Pattern STATE_FUNCTION =
      Pattern.compile(
          "connection_id|session_id|current_setting|txid_\\w+|lo_\\w+"
              + "|pg_(backend_pid|current_\\w+|notify|cancel_backend|terminate_backend"
              + "|export_snapshot|reload_conf|blocking_pids)");
  private static final Pattern STATE_NAME =
      Pattern.compile(
          "pg_(temp\\w*|locks|cursors|settings|prepared_statements|stat_\\w+|statio_\\w+)"
              + "|sql_calc_found_rows|performance_schema|processlist|outfile|dumpfile");

  static Set<SessionUse> in(Tokens tokens, Family family) {
    Set<SessionUse> uses = EnumSet.noneOf(SessionUse.class);
    for (int i = 0; i < tokens.size(); i++) {
      SessionUse use = at(tokens, i, family);
      if (use != null) {
        uses.add(use);
      }
    }
    return Set.copyOf(uses);
  }

  private static @Nullable SessionUse at(Tokens tokens, int i, Family family) {
    if (!tokens.isName(i)) {
      return family != Family.POSTGRESQL && tokens.is(i, "@") ? SETS_STATE : null;
    }
    String name = tokens.text(i).toLowerCase(Locale.ROOT);
    if (name.startsWith("@") && !tokens.isQuotedName(i)) {
      return ofVariable(tokens, i, name);
    }
    if (tokens.startWith(i + 1, "value", "for")) {
      return name.equals("next") ? DRAWS_VALUE : READS_LAST_VALUE;
    }
    boolean called = tokens.is(i + 1, "(");
    boolean ofSequence = called || tokens.is(i - 1, ".");
    return switch (name) {
      case "currval", "lastval" -> ofSequence ? READS_LAST_VALUE : null;
      case "nextval", "setval" -> ofSequence ? DRAWS_VALUE : null;
      case "last_insert_id", "identity", "scope_identity" -> called ? READS_LAST_VALUE : null;
      case "found_rows", "row_count" -> called ? READS_LAST_COUNT : null;
      case "set_config", "setseed" -> called ? SETS_STATE : null;
      default ->
          STATE_NAME.matcher(name).matches() || (called && STATE_FUNCTION.matcher(name).matches())
              ? READS_STATE
              : null;
    };
  }

  private static SessionUse ofVariable(Tokens tokens, int i, String name) {
    if (name.equals("@@identity") || name.equals("@@last_insert_id")) {
      return READS_LAST_VALUE;
    }
    // A name in quotes follows a lone @, and may be assigned to further on.
    boolean assigned =
        name.equals("@")
            || tokens.is(i + 1, ":=")
            || tokens.is(i - 1, "into")
            || (tokens.is(i - 1, "(") && tokens.is(i - 2, "set"));
    return assigned ? SETS_STATE : READS_STATE;
  }
}
