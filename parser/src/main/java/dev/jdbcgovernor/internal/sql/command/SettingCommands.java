package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.sql.Control.Setting;
import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads what SET, RESET, USE and DISCARD do to the settings that we follow. */
final class SettingCommands {
  private static final Control UNKNOWN = new Control.Unknown();

  /** Settings that change how text is lexed or names resolve, and whose values we do not read. */
  private static final Set<String> OPAQUE =
      Set.of("standard_conforming_strings", "sql_mode", "mode", "path", "current_path");

  private SettingCommands() {}

  static @Nullable Control read(SqlCommand command, Family family) {
    Tokens tokens = command.tokens();
    return switch (command.tag()) {
      case "SET" ->
          family == Family.MARIADB ? assignments(tokens) : assignment(tokens.from(1), family);
      case "RESET" -> tokens.is(1, "all") ? new Control.ResetAll() : reset(tokens, family);
      case "USE" ->
          assign(family == Family.H2 ? Setting.SCHEMA : Setting.CATALOG, tokens.from(1), false);
      case "DISCARD ALL" -> new Control.ResetAll();
      case "ALTER SESSION" -> UNKNOWN;
      default -> null;
    };
  }

  /** On MariaDB, LOCAL is another word for SESSION. */
  static boolean isForTransaction(Tokens set, Family family) {
    return !set.is(2, ".")
        && (set.is(1, "transaction") || (set.is(1, "local") && family != Family.MARIADB));
  }

  /** Whether any of the assignments of a SET changes the server or an account. */
  static boolean isForServer(Tokens set) {
    for (int i = 1; i < set.size(); i = set.find(i, ",") + 1) {
      // A word alone is a value in a list, and a word before a dot starts a custom setting's name.
      boolean isKeyword = i + 1 < set.size() && !set.isAny(i + 1, ",", ".");
      if ((isKeyword && set.isAny(i, "global", "persist", "persist_only", "password"))
          || set.isAny(i, "@@global", "@@persist", "@@persist_only")
          || set.startWith(i, "default", "role")) {
        return true;
      }
    }
    return false;
  }

  /** Whether the first argument of {@code set_config}, at {@code i}, can name one of ours. */
  static boolean mayBeFollowed(Tokens tokens, int i) {
    if (!tokens.isKeptValue(i) || !tokens.isAny(i + 1, ",", "::")) {
      return true;
    }
    String name = name(tokens, i);
    return OPAQUE.contains(name) || setting(name, Family.POSTGRESQL) != null;
  }

  /** MariaDB sets several variables at once, and GLOBAL holds until another scope is named. */
  private static @Nullable Control assignments(Tokens tokens) {
    Control control = null;
    boolean global = false;
    for (int start = 1, end; start < tokens.size(); start = end + 1) {
      end = tokens.find(start, ",");
      if (tokens.isAny(start, "global", "session", "local")) {
        global = tokens.is(start, "global");
      }
      boolean skipped = global && !tokens.word(start).startsWith("@@");
      Control next = skipped ? null : assignment(tokens.slice(start, end), Family.MARIADB);
      if (next != null) {
        control = control == null ? next : UNKNOWN;
      }
    }
    return control;
  }

  private static @Nullable Control assignment(Tokens tokens, Family family) {
    int i = tokens.skip(0, "session", "local", "current", "@@session", "@@local", ".");
    if (tokens.is(i + 1, ".")) {
      return null; // a custom setting, or @@global.x
    }
    String name = name(tokens, i);
    Setting setting = setting(name, family);
    if (setting == null) {
      return OPAQUE.contains(name) ? UNKNOWN : null;
    }
    boolean local = family == Family.POSTGRESQL && tokens.is(0, "local");
    Tokens values = tokens.from(tokens.isAny(i + 1, "=", ":=", "to") ? i + 2 : i + 1);
    boolean isNoRole = setting == Setting.ROLE && values.text(0).equalsIgnoreCase("none");
    return values.size() == 1 && (values.is(0, "default") || isNoRole)
        ? new Control.Assign(setting, null, local)
        : assign(setting, values, local);
  }

  private static @Nullable Control reset(Tokens tokens, Family family) {
    int i = tokens.skip(1, "session");
    String name = tokens.is(i + 1, ".") ? "" : name(tokens, i);
    Setting setting = setting(name, family);
    if (setting == null) {
      return OPAQUE.contains(name) ? UNKNOWN : null;
    }
    return new Control.Assign(setting, null, false);
  }

  /** Anything but a list of names and literals, such as a parameter, is for the server to tell. */
  private static Control assign(Setting setting, Tokens list, boolean local) {
    List<Identifier> values = new ArrayList<>();
    for (int i = 0; i <= list.size(); i += 2) {
      boolean isValue = list.isKeptValue(i) || (list.isName(i) && !list.word(i).startsWith("@"));
      if (!isValue || (i + 1 < list.size() && !list.is(i + 1, ","))) {
        return UNKNOWN;
      }
      values.add(list.identifier(i));
    }
    return new Control.Assign(setting, List.copyOf(values), local);
  }

  private static String name(Tokens tokens, int i) {
    String name = tokens.text(i).toLowerCase(Locale.ROOT);
    return name.startsWith("@@") ? name.substring(2) : name;
  }

  private static @Nullable Setting setting(String name, Family family) {
    boolean isPostgres = family == Family.POSTGRESQL;
    return switch (name) {
      case "search_path", "schema_search_path" -> Setting.SEARCH_PATH;
      case "schema" -> isPostgres ? Setting.SEARCH_PATH : Setting.SCHEMA;
      case "catalog" -> Setting.CATALOG;
      case "application_name" -> Setting.APPLICATION_NAME;
      case "role", "authorization", "session_authorization" -> isPostgres ? Setting.ROLE : null;
      case "autocommit" -> Setting.AUTO_COMMIT;
      default -> null;
    };
  }
}
