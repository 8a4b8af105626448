package dev.jdbcgovernor;

import dev.jdbcgovernor.internal.admin.FileScript;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.rules.RulesException;
import dev.jdbcgovernor.rules.RulesProblem;
import java.nio.file.Path;
import java.util.List;

/**
 * A script of {@code CALL hg_*} and {@code GOVERNOR} commands, to be run on a rules file with no
 * database. Unlike on a connection, a command creates the warehouse that it names. Immutable.
 */
public final class CommandScript {
  private final FileScript script;

  private CommandScript(FileScript script) {
    this.script = script;
  }

  /**
   * Reads a script.
   *
   * @param location what errors and warnings call it
   * @param text commands, separated by semicolons
   * @param warehouse that of the commands which name none
   * @return the script
   * @throws RulesException if there is no command, or a statement that is not one
   */
  public static CommandScript parse(String location, String text, String warehouse)
      throws RulesException {
    return new CommandScript(new FileScript(location, text, warehouse));
  }

  /**
   * Counts the commands.
   *
   * @return those that change rules
   */
  public int changes() {
    return script.edits().size();
  }

  /**
   * Lists what is left out.
   *
   * @return a warning for each command that acts on statements under way, which a file has none of
   */
  public List<RulesProblem> warnings() {
    return script.warnings();
  }

  /**
   * Works out what {@link #applyTo} would write, and writes nothing.
   *
   * @param rulesFile the file; one that does not exist counts as having no rules
   * @return its content after the commands
   * @throws RulesException if the file or a command is wrong
   */
  public RulesDocument preview(Path rulesFile) throws RulesException {
    return script.preview(rulesFile);
  }

  /**
   * Runs all the commands or none, under the lock that connections take, and keeps the file's
   * comments.
   *
   * @param rulesFile the file, which is created if it does not exist
   * @throws RulesException if the file or a command is wrong, or the file cannot be written
   */
  public void applyTo(Path rulesFile) throws RulesException {
    script.applyTo(rulesFile);
  }
}
