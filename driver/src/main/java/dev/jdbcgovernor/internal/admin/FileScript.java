package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.internal.rules.store.InvalidEditException;
import dev.jdbcgovernor.internal.rules.store.RulesContent;
import dev.jdbcgovernor.internal.rules.store.RulesEdit;
import dev.jdbcgovernor.internal.rules.store.RulesStore;
import dev.jdbcgovernor.internal.sql.Dialect;
import dev.jdbcgovernor.internal.sql.SqlScript;
import dev.jdbcgovernor.rules.RulesDocument;
import dev.jdbcgovernor.rules.RulesException;
import dev.jdbcgovernor.rules.RulesProblem;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Commands for a rules file that this JVM does not enforce. Errors name the script's lines. */
public final class FileScript {
  private record Step(int line, RulesEdit edit) {}

  private final String location;
  private final List<Step> steps = new ArrayList<>();
  private final List<RulesProblem> warnings = new ArrayList<>();

  public FileScript(String location, String text, String warehouse) throws RulesException {
    this.location = location;
    List<ScriptPart> parts = ScriptPart.of(text, Dialect.POSTGRESQL);
    if (parts.isEmpty()) {
      throw failure(location, 0, "there is no command");
    }
    int line = 1;
    int counted = 0;
    for (ScriptPart part : parts) {
      int start = part.tokens().get(0).start();
      line += SqlScript.lineBreaks(text, counted, start);
      counted = start;
      try {
        add(line, CommandParser.parseAlone(part, warehouse));
      } catch (SQLException e) {
        throw failure(location, line, String.valueOf(e.getMessage()));
      }
    }
  }

  public List<RulesEdit> edits() {
    return steps.stream().map(Step::edit).toList();
  }

  public List<RulesProblem> warnings() {
    return List.copyOf(warnings);
  }

  public RulesDocument preview(Path file) throws RulesException {
    RulesContent before =
        isAbsent(file)
            ? RulesContent.empty()
            : RulesContent.parse(file.toString(), RulesDocument.read(file).content());
    // One at a time first, to learn the line of the one that fails.
    RulesStore trial = RulesStore.inMemory(before.rules());
    for (Step step : steps) {
      try {
        trial.apply(List.of(step.edit()));
      } catch (InvalidEditException e) {
        throw failure(location, step.line(), String.valueOf(e.getMessage()));
      }
    }
    try {
      return RulesDocument.parse(file.toString(), before.edited(edits(), Instant.now()).bytes());
    } catch (InvalidEditException e) {
      throw failure(file.toString(), 0, String.valueOf(e.getMessage()));
    }
  }

  public void applyTo(Path file) throws RulesException {
    RulesDocument after = preview(file);
    String problem;
    try {
      if (isAbsent(file)) {
        Files.write(file, after.content(), StandardOpenOption.CREATE_NEW);
        return;
      }
      ClassLoader unused = FileScript.class.getClassLoader();
      problem =
          RulesStore.open(file.toAbsolutePath().toString(), unused).apply(edits()).notStored();
    } catch (NoSuchFileException e) {
      problem = "its folder does not exist";
    } catch (AccessDeniedException e) {
      problem = "no permission to create the file";
    } catch (IOException | InvalidEditException e) {
      problem = String.valueOf(e.getMessage());
    }
    if (problem != null) {
      throw failure(file.toString(), 0, problem);
    }
  }

  private void add(int line, Command command) {
    if (command instanceof Command.Edit edit) {
      steps.add(new Step(line, edit.edit()));
    } else if (command instanceof Command.Block block) {
      Instant until = Instant.now().plus(block.length());
      steps.add(new Step(line, new RulesEdit.Block(block.digest(), until)));
      if (block.cancelRunning()) {
        leaveOut(line, "CANCEL RUNNING");
      }
    } else {
      leaveOut(line, "the command");
    }
  }

  private void leaveOut(int line, String what) {
    String why = " is left out: it acts on statements under way, which a file does not reach";
    warnings.add(new RulesProblem(location, line, what + why));
  }

  private static boolean isAbsent(Path file) {
    return Files.notExists(file, LinkOption.NOFOLLOW_LINKS);
  }

  private static RulesException failure(String location, int line, String message) {
    return new RulesException(new RulesProblem(location, line, message));
  }
}
