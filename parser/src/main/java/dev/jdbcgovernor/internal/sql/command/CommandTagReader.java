package dev.jdbcgovernor.internal.sql.command;

import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds a statement's command tag: PostgreSQL's, and for other commands one in the same style. */
public final class CommandTagReader {
  static final String UNKNOWN = "UNKNOWN";
  static final String CREATE_TABLE_AS = "CREATE TABLE AS";

  private static final int MAX_PHRASE_WORDS = 3;
  private static final int MAX_MODIFIER_TOKENS = 20;
  private static final List<String> DDL_VERBS = List.of("CREATE", "ALTER", "DROP");

  /** First words, and after "=" their tag where it is not the words themselves. */
  private static final Map<String, String> COMMANDS =
      phrases(
          """
          SELECT, VALUES=SELECT, TABLE=SELECT, FROM=SELECT, INSERT, UPDATE, DELETE, MERGE, REPLACE,
          UPSERT, COPY, LOAD DATA, LOAD XML, LOAD, TRUNCATE=TRUNCATE TABLE, CALL, DO, EXPLAIN,
          DESCRIBE=EXPLAIN, DESC=EXPLAIN, BEGIN, START TRANSACTION, COMMIT, END=COMMIT, ROLLBACK,
          ABORT=ROLLBACK, SAVEPOINT, RELEASE, PREPARE TRANSACTION, PREPARE COMMIT=PREPARE TRANSACTION,
          COMMIT PREPARED, ROLLBACK PREPARED, XA, SET, SET CONSTRAINTS, RESET, SHOW, USE,
          ALTER SESSION, DISCARD ALL, DISCARD PLANS, DISCARD SEQUENCES, DISCARD TEMP,
          DISCARD TEMPORARY=DISCARD TEMP, LOCK=LOCK TABLE, UNLOCK=UNLOCK TABLES, PREPARE, EXECUTE,
          EXEC=EXECUTE, DEALLOCATE, DEALLOCATE ALL, DROP PREPARE=DEALLOCATE, DECLARE=DECLARE CURSOR,
          FETCH, MOVE, CLOSE=CLOSE CURSOR, CLOSE ALL=CLOSE CURSOR ALL, LISTEN, NOTIFY, UNLISTEN,
          ANALYZE, ANALYSE=ANALYZE, VACUUM, CLUSTER, REINDEX, CHECKPOINT, REFRESH MATERIALIZED VIEW,
          OPTIMIZE=OPTIMIZE TABLE, REPAIR=REPAIR TABLE, CHECK=CHECK TABLE, CHECKSUM=CHECKSUM TABLE,
          RENAME=RENAME TABLE, RENAME USER=ALTER ROLE, GRANT, REVOKE, COMMENT, SECURITY LABEL,
          REASSIGN OWNED, DROP OWNED, DROP ALL OBJECTS, IMPORT FOREIGN SCHEMA, ALTER SYSTEM,
          ALTER DEFAULT PRIVILEGES, FLUSH, KILL, HANDLER, RUNSCRIPT, SCRIPT, BACKUP, SHUTDOWN, HELP""");

  /** What CREATE, ALTER and DROP act on, in the same form. */
  private static final Map<String, String> OBJECTS =
      phrases(
          """
          ACCESS METHOD, AGGREGATE, ALIAS, CAST, COLLATION, CONSTANT, CONVERSION, DATABASE, DOMAIN,
          EVENT, EVENT TRIGGER, EXTENSION, FOREIGN DATA WRAPPER, FOREIGN TABLE, FUNCTION, GROUP=ROLE,
          INDEX, LANGUAGE, LARGE OBJECT, MATERIALIZED VIEW, OPERATOR, OPERATOR CLASS,
          OPERATOR FAMILY, PACKAGE, POLICY, PROCEDURE, PUBLICATION, ROLE, ROUTINE, RULE, SCHEMA,
          SEQUENCE, SERVER, STATISTICS, SUBSCRIPTION, SYNONYM, TABLE, TABLES=TABLE, TABLESPACE,
          TEXT SEARCH CONFIGURATION, TEXT SEARCH DICTIONARY, TEXT SEARCH PARSER,
          TEXT SEARCH TEMPLATE, TRANSFORM, TRIGGER, TYPE, USER=ROLE, USER MAPPING, VIEW""");

  private static final Set<String> NAMING_COLUMNS =
      Set.of(
          "SELECT",
          "INSERT",
          "UPDATE",
          "DELETE",
          "MERGE",
          "REPLACE",
          "UPSERT",
          "COPY",
          "LOAD DATA",
          "EXPLAIN",
          "DECLARE CURSOR",
          "PREPARE",
          "CALL",
          "ANALYZE",
          "CREATE TABLE",
          CREATE_TABLE_AS,
          "ALTER TABLE",
          "CREATE INDEX",
          "CREATE VIEW",
          "CREATE MATERIALIZED VIEW");

  public static final Set<String> ALL = all();

  private CommandTagReader() {}

  private static Map<String, String> phrases(String list) {
    Map<String, String> tags = new HashMap<>();
    for (String entry : list.split(",\\s*", -1)) {
      int equals = entry.indexOf('=');
      String words = equals < 0 ? entry : entry.substring(0, equals);
      tags.put(words.toLowerCase(Locale.ROOT), entry.substring(equals + 1));
    }
    return Map.copyOf(tags);
  }

  private static Set<String> all() {
    Set<String> all = new TreeSet<>(COMMANDS.values());
    for (String verb : DDL_VERBS) {
      OBJECTS.values().forEach(object -> all.add(verb + " " + object));
    }
    all.add(CREATE_TABLE_AS);
    all.add(UNKNOWN);
    return Collections.unmodifiableSet(all);
  }

  /** The tag that the first words give. {@link Commands} corrects the few that need more. */
  static String of(Tokens tokens) {
    int verb = verbIndex(tokens);
    String tag = longestPhrase(COMMANDS, tokens, verb);
    if (tag != null) {
      // A WITH or a parenthesis can lead to nothing but a query.
      return verb == 0 || Keywords.startsQuery(tokens, verb) ? tag : UNKNOWN;
    } else if (!isDefinition(tokens)) {
      return UNKNOWN;
    }
    String object = longestPhrase(OBJECTS, tokens, objectIndex(tokens));
    return object == null ? UNKNOWN : tokens.word(0).toUpperCase(Locale.ROOT) + " " + object;
  }

  static boolean isDefinition(Tokens tokens) {
    return tokens.isAny(0, "create", "alter", "drop");
  }

  /** Whether "password" in a statement with this tag is just a column's name. */
  static boolean namesColumns(String tag) {
    return NAMING_COLUMNS.contains(tag);
  }

  /** Where the kind of object stands, past modifiers such as OR REPLACE, TEMP or a DEFINER. */
  static int objectIndex(Tokens tokens) {
    int i = 1;
    while (i < MAX_MODIFIER_TOKENS && longestPhrase(OBJECTS, tokens, i) == null) {
      i += tokens.is(i, "=") ? 2 : 1;
    }
    return i;
  }

  /** Where the main verb stands, past opening parentheses and common table expressions. */
  static int verbIndex(Tokens tokens) {
    int i = tokens.skip(0, "(");
    while (tokens.is(i, "with")) {
      // A CTE, or a column in its SEARCH or CYCLE clause, may be named like a verb.
      do {
        i = tokens.after(i);
      } while (i < tokens.size() && !followsCte(tokens, i));
      i = tokens.skip(i, "(");
    }
    return i;
  }

  private static boolean followsCte(Tokens tokens, int i) {
    if (tokens.is(i, "(")) {
      return tokens.is(i - 1, ")");
    }
    return !tokens.isAny(i - 1, "with", "recursive", ",", "by", "cycle", "set", "using")
        && Keywords.startsQuery(tokens, i);
  }

  private static @Nullable String longestPhrase(
      Map<String, String> tags, Tokens tokens, int start) {
    String phrase = tokens.word(start);
    String tag = tags.get(phrase);
    for (int n = 1; n < MAX_PHRASE_WORDS && tokens.isWord(start + n); n++) {
      phrase += " " + tokens.word(start + n);
      tag = tags.getOrDefault(phrase, tag);
    }
    return tag;
  }
}
