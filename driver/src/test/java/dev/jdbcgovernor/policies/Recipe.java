package dev.jdbcgovernor.policies;

import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** The snippets under one heading of docs/recipes.md. */
record Recipe(String text) {
  /** The comment that sends a statement to the recipes' queue "reports". */
  static final String REPORTS = " /*route='%2Freports'*/";

  static Recipe named(String heading) throws IOException {
    return all().filter(recipe -> recipe.text.startsWith(heading)).findAny().orElseThrow();
  }

  static List<String> allRules() throws IOException {
    return all()
        .filter(recipe -> recipe.text.contains("```yaml"))
        .map(recipe -> recipe.snippet("yaml"))
        .toList();
  }

  private static Stream<Recipe> all() throws IOException {
    return Stream.of(Files.readString(Path.of("../docs/recipes.md")).split("\n## "))
        .map(Recipe::new);
  }

  String snippet(String language) {
    return text.split("```" + language + "\n", 2)[1].split("```", 2)[0];
  }

  Operator on(Stage stage) throws SQLException {
    return Operator.withRules(stage, snippet("yaml"));
  }

  static QueueSnapshot queue(Operator operator, String name) throws SQLException {
    return operator.governor().getQueues().stream()
        .filter(queue -> queue.name().equals(name))
        .findAny()
        .orElseThrow();
  }
}
