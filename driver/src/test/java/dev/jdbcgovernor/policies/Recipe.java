package dev.jdbcgovernor.policies;

import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.support.Operator;
import dev.jdbcgovernor.support.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;

/** The snippets under one heading of docs/recipes.md. */
record Recipe(String text) {
  static Recipe named(String heading) throws IOException {
    String page = Files.readString(Path.of("../docs/recipes.md"));
    return new Recipe(
        Stream.of(page.split("\n## "))
            .filter(part -> part.startsWith(heading))
            .findAny()
            .orElseThrow());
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
