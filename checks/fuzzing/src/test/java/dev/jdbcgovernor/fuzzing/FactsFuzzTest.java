package dev.jdbcgovernor.fuzzing;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.jdbcgovernor.internal.sql.CommandTags;
import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.FactsCache;
import dev.jdbcgovernor.internal.sql.GovernorCommand;
import dev.jdbcgovernor.internal.sql.Identifier;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.sql.Relation;
import dev.jdbcgovernor.internal.sql.SchemaLookup;
import dev.jdbcgovernor.internal.sql.SqlFacts;
import dev.jdbcgovernor.internal.sql.StatementFacts;
import dev.jdbcgovernor.internal.sql.TableName;
import dev.jdbcgovernor.internal.sql.Token;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class FactsFuzzTest {
  private static final List<String> COLUMNS = List.of("a", "b");
  private static final Map<Dialect, FactsCache> CACHES =
      Inputs.DIALECTS.stream().collect(Collectors.toMap(dialect -> dialect, FactsCache::new));

  /** Has every table that is asked for. */
  private static final SchemaLookup SCHEMA =
      new SchemaLookup() {
        @Override
        public Relation find(TableName name) {
          return new Relation(
              new QualifiedName("shop", "public", name.name().text()), COLUMNS, null);
        }

        @Override
        public boolean sameName(Identifier written, String stored) {
          return written.text().equalsIgnoreCase(stored);
        }
      };

  @MethodSource("dev.jdbcgovernor.fuzzing.Inputs#statements")
  @FuzzTest
  void anyText(byte[] input) {
    String text = Inputs.text(input);
    // Made from the text, so that the fuzzer cannot learn it and write it as a name.
    String secret = "secret" + Integer.toHexString(text.hashCode());
    Dialect dialect = Inputs.dialect(input);
    SqlFacts facts = CACHES.get(dialect).of(withStringsSetTo(secret, text, dialect));

    assertThat(facts.digest()).hasSize(32).isHexadecimal();
    assertThat(facts.normalized()).doesNotContain(secret);
    for (StatementFacts statement : facts.statements()) {
      if (!statement.commandTag().equals(GovernorCommand.TAG)) {
        assertThat(CommandTags.all()).contains(statement.commandTag());
      }
      assertThat(statement.predicateColumns(SCHEMA))
          .allMatch(column -> COLUMNS.contains(column.column()));
      // A name from another reading of the quotes counts for the rules, and is never shown.
      assertThat(Stream.concat(statement.readTables().stream(), statement.writeTables().stream()))
          .flatMap(TableName::parts)
          .map(part -> new QualifiedName("", "", part.text()))
          .noneMatch(name -> name.name().contains(secret) && facts.mayShow(name));
    }
  }

  private static String withStringsSetTo(String secret, String text, Dialect dialect) {
    StringBuilder sql = new StringBuilder(text);
    for (Token token : Token.of(text, dialect)) {
      if (token.kind() == Token.Kind.STRING && token.text().startsWith("'")) {
        sql.insert(token.start() + 1 + sql.length() - text.length(), secret);
      }
    }
    return sql.toString();
  }
}
