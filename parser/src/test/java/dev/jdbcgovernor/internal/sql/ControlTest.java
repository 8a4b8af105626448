package dev.jdbcgovernor.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.sql.Control.Setting;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ControlTest {
  private static final Control UNKNOWN = new Control.Unknown();

  static Stream<Arguments> controls() {
    return Stream.of(
        row("pg", "start transaction read only", new Control.Begin()),
        row("mariadb", "begin work", new Control.Begin()),
        row("mariadb", "xa start 'x'", new Control.Begin()),
        row("mariadb", "xa prepare 'x'", null),
        row("pg", "end", new Control.Commit(false)),
        row("pg", "commit work and chain", new Control.Commit(true)),
        row("pg", "commit prepared 'x'", null),
        row("pg", "prepare transaction 'x'", new Control.Commit(false)),
        row("pg", "abort and no chain", new Control.Rollback(false)),
        row("pg", "savepoint Sp", new Control.Savepoint("sp")),
        row("h2", "savepoint Sp", new Control.Savepoint("SP")),
        row("pg", "release savepoint \"Sp\"", new Control.ReleaseSavepoint("Sp")),
        row("pg", "rollback transaction to Sp", new Control.RollbackTo("sp")),
        row(
            "pg",
            "set search_path to A, \"$user\", 'it''s'",
            assign(Setting.SEARCH_PATH, word("A"), quoted("$user"), quoted("it's"))),
        row("pg", "set schema 'a'", assign(Setting.SEARCH_PATH, quoted("a"))),
        row(
            "pg",
            "set local search_path = default",
            new Control.Assign(Setting.SEARCH_PATH, null, true)),
        row("pg", "reset search_path", new Control.Assign(Setting.SEARCH_PATH, null, false)),
        row("pg", "set application_name = 'etl'", assign(Setting.APPLICATION_NAME, quoted("etl"))),
        row("pg", "set session authorization ann", assign(Setting.ROLE, word("ann"))),
        row("pg", "set role none", new Control.Assign(Setting.ROLE, null, false)),
        row("h2", "set schema_search_path a, b", assign(Setting.SEARCH_PATH, word("a"), word("b"))),
        row("h2", "use a", assign(Setting.SCHEMA, word("a"))),
        row("h2", "set autocommit false", assign(Setting.AUTO_COMMIT, word("false"))),
        row("standard", "set current schema = a", assign(Setting.SCHEMA, word("a"))),
        row("mariadb", "use `a`", assign(Setting.CATALOG, quoted("a"))),
        row(
            "mariadb",
            "set @x = 1, @@session.autocommit = 0",
            assign(Setting.AUTO_COMMIT, word("0"))),
        row("mariadb", "set @@autocommit = true", assign(Setting.AUTO_COMMIT, word("true"))),
        row("mariadb", "set global autocommit = 0", null),
        row("mariadb", "set @autocommit = 0", null),
        row("pg", "reset all", new Control.ResetAll()),
        row("pg", "discard all", new Control.ResetAll()),
        row("pg", "set search_path = ?", UNKNOWN),
        row("pg", "set standard_conforming_strings = off", UNKNOWN),
        row("mariadb", "set autocommit = 1, sql_mode = concat(@@sql_mode, ',ANSI')", UNKNOWN),
        row("pg", "select pg_catalog.set_config('Search_Path', '', false)", UNKNOWN),
        row("pg", "select set_config(?, ?, false)", UNKNOWN),
        row("pg", "select set_config('app.tenant', '7', true)", null),
        row("pg", "set app.role = 'admin'", null),
        row("pg", "explain select set_config('search_path', '', false)", null));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("controls")
  void readsTheEffectOnTheSession(String dialect, String sql, Control expected) {
    assertThat(Facts.single(Facts.dialect(dialect), sql).control()).isEqualTo(expected);
  }

  private static Arguments row(String dialect, String sql, @Nullable Control expected) {
    return Arguments.of(dialect, sql, expected);
  }

  private static Control assign(Setting setting, Identifier... values) {
    return new Control.Assign(setting, List.of(values), false);
  }

  private static Identifier word(String text) {
    return new Identifier(text, false);
  }

  private static Identifier quoted(String text) {
    return new Identifier(text, true);
  }
}
