package dev.jdbcgovernor.internal.sql;

import dev.jdbcgovernor.internal.sql.Dialect.Family;
import dev.jdbcgovernor.internal.sql.command.Commands;
import dev.jdbcgovernor.internal.sql.command.Digest;
import dev.jdbcgovernor.internal.sql.command.MaskedStatement;
import dev.jdbcgovernor.internal.sql.command.NormalizedText;
import dev.jdbcgovernor.internal.sql.command.SqlCommand;
import dev.jdbcgovernor.internal.sql.lexer.StatementSplitter;
import dev.jdbcgovernor.internal.sql.lexer.Tokens;
import dev.jdbcgovernor.internal.sql.walk.QueryParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns one shape into facts. Used once: all statements of a text share one parsing budget. */
final class ShapeReader {
  private final Family family;
  private final QueryParser parser;
  private final NormalizedText normalized;

  ShapeReader(Family family) {
    this.family = family;
    this.parser = new QueryParser(family);
    this.normalized = new NormalizedText(family);
  }

  SqlFacts read(String shape) {
    List<StatementFacts> statements = new ArrayList<>();
    Map<Tokens, StatementFacts> seen = new HashMap<>();
    StatementSplitter splitter = new StatementSplitter(shape, family);
    for (Tokens tokens = splitter.next(); tokens != null; tokens = splitter.next()) {
      StatementFacts facts = seen.computeIfAbsent(tokens, this::readStatement);
      statements.add(facts);
      normalized.append(tokens, facts.commandTag());
    }
    String digest = Digest.ofScript(statements.stream().map(StatementFacts::digest).toList());
    return new SqlFacts(
        statements,
        digest,
        normalized.toString(),
        UncertainNames.in(splitter.allTokens()),
        shape.length());
  }

  /** False if time or stack ran out, which may be the machine's fault and not the text's. */
  boolean isRepeatable() {
    return !parser.wasCutShort();
  }

  private StatementFacts readStatement(Tokens tokens) {
    SqlCommand command = Commands.read(tokens, family);
    return factsOf(command, References.of(command, parser));
  }

  private StatementFacts factsOf(SqlCommand command, References references) {
    String digest = digestOf(command);
    SqlCommand wrapped = command.wrapped();
    Set<String> digests =
        wrapped == null ? Set.of(digest) : Set.copyOf(List.of(digest, digestOf(wrapped)));
    SqlCommand explained = command.explained();
    return new StatementFacts(
        command,
        digest,
        digests,
        SessionUse.in(command.tokens(), family),
        references,
        explained == null ? null : factsOf(explained, references));
  }

  private static String digestOf(SqlCommand command) {
    return Digest.of(new MaskedStatement(command.tokens(), command.tag()));
  }
}
