package dev.jdbcgovernor.rules;

import dev.jdbcgovernor.internal.rules.RulesFile;
import dev.jdbcgovernor.internal.rules.RulesLint;
import java.nio.file.Path;
import java.util.List;

/**
 * The content of a rules file, checked as a connection would check it. Immutable.
 *
 * <pre>{@code
 * RulesDocument document = RulesDocument.read(Path.of("rules.yaml"));
 * document.warnings().forEach(System.out::println);
 * }</pre>
 */
public final class RulesDocument {
  private final String location;
  private final byte[] content;
  private final Rules rules;

  private RulesDocument(String location, byte[] content) throws RulesException {
    this.location = location;
    this.content = content;
    this.rules = RulesFile.parse(location, content);
  }

  /** Reads a file, or throws if it is missing, empty or wrong. */
  public static RulesDocument read(Path file) throws RulesException {
    return new RulesDocument(file.toString(), RulesFile.content(file.toString()));
  }

  /** Checks the bytes of a file. Errors and warnings name the {@code location}. */
  public static RulesDocument parse(String location, byte[] content) throws RulesException {
    return new RulesDocument(location, content.clone());
  }

  /** Returns where the content came from. */
  public String location() {
    return location;
  }

  /** Returns a copy of the bytes, comments and all. */
  public byte[] content() {
    return content.clone();
  }

  /** Returns the rules. */
  public Rules rules() {
    return rules;
  }

  /**
   * Returns what is valid but hardly meant, in the order of the lines: classifiers that can never
   * hold a statement back, and limited queues in which any number may wait.
   */
  public List<RulesProblem> warnings() {
    return RulesLint.warnings(location, content, rules);
  }
}
