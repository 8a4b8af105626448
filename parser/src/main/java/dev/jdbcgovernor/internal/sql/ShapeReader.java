package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.command.Batches;
import dev.jdbcgovernor.internal.sql.command.Commands;
import dev.jdbcgovernor.internal.sql.command.Digest;
import dev.jdbcgovernor.internal.sql.command.MaskedStatement;
import dev.jdbcgovernor.internal.sql.command.NormalizedText;
import dev.jdbcgovernor.internal.sql.command.SqlCommand;
import dev.jdbcgovernor.internal.sql.lexer.Readings;
import dev.jdbcgovernor.internal.sql.lexer.StatementSplitter;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import dev.jdbcgovernor.internal.sql.walk.QueryParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns the {@link Readings} of one text into facts. Used once: all statements of a text share one
 * parsing budget.
 */
final class ShapeReader {
  /** What stands between two semicolons: one statement, except in Transact-SQL. */
  private record Batch(String digest, List<StatementFacts> statements) {}

  private final Family family;
  private final QueryParser parser;
  private final NormalizedText normalized;

  ShapeReader(Family family) {
    this.family = family;
    this.parser = new QueryParser(family);
    this.normalized = new NormalizedText(family);
  }

  SqlFacts read(String readings) {
    List<Tokens> allReadings = new ArrayList<>();
    List<Tokens> batches = List.of();
    Set<Tokens> alternatives = new LinkedHashSet<>();
    for (String shape : Readings.split(readings)) {
      StatementSplitter splitter = new StatementSplitter(shape, family);
      allReadings.add(splitter.allTokens());
      if (batches.isEmpty()) {
        batches = splitter.remaining();
      } else {
        alternatives.addAll(splitter.remaining());
      }
    }
    batches.forEach(alternatives::remove);

    List<StatementFacts> statements = new ArrayList<>();
    List<String> digests = new ArrayList<>();
    Map<Tokens, Batch> seen = new HashMap<>();
    for (int i = 0; i < batches.size(); i++) {
      // Readings differ from some point to the end, so the last statement takes on the others.
      Batch batch =
          i == batches.size() - 1 && !alternatives.isEmpty()
              ? readBatch(batches.get(i), alternatives)
              : seen.computeIfAbsent(batches.get(i), tokens -> readBatch(tokens, Set.of()));
      digests.add(batch.digest());
      statements.addAll(batch.statements());
      List<Tokens> texts = Batches.split(batches.get(i), family);
      for (int n = 0; n < texts.size(); n++) {
        normalized.append(texts.get(n), batch.statements().get(n).commandTag());
      }
    }
    return new SqlFacts(
        statements,
        Digest.ofScript(digests),
        normalized.toString(),
        UncertainNames.in(allReadings),
        readings.length());
  }

  /** False if the stack ran out, which may be the thread's fault and not the text's. */
  boolean isRepeatable() {
    return !parser.wasCutShort();
  }

  private Batch readBatch(Tokens batch, Set<Tokens> alternatives) {
    List<SqlCommand> commands = commandsIn(batch);
    SqlCommand last = commands.get(commands.size() - 1);
    alternatives.forEach(alternative -> commandsIn(alternative).forEach(last::orElse));
    String digest = digestOf(commands.size() == 1 ? last : Commands.read(batch, family));
    List<StatementFacts> statements = new ArrayList<>();
    for (SqlCommand command : commands) {
      String own = commands.size() == 1 ? digest : digestOf(command);
      statements.add(factsOf(command, own, digest, References.of(command, parser)));
    }
    return new Batch(digest, statements);
  }

  private List<SqlCommand> commandsIn(Tokens batch) {
    return Batches.split(batch, family).stream()
        .map(statement -> Commands.read(statement, family))
        .toList();
  }

  private StatementFacts factsOf(
      SqlCommand command, String digest, String batchDigest, References references) {
    SqlCommand wrapped = command.wrapped();
    Set<String> digests =
        Set.copyOf(List.of(digest, batchDigest, wrapped == null ? digest : digestOf(wrapped)));
    SqlCommand explained = command.explained();
    return new StatementFacts(
        command,
        digest,
        digests,
        SessionUse.in(command.tokens(), family),
        references,
        explained == null
            ? null
            : factsOf(explained, digestOf(explained), digestOf(explained), references));
  }

  private static String digestOf(SqlCommand command) {
    return Digest.of(new MaskedStatement(command.tokens(), command.tag()));
  }
}
