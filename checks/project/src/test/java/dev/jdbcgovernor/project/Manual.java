package dev.jdbcgovernor.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and the pages under docs/. */
final class Manual {
  static final Path ROOT = Path.of("../..");

  private Manual() {}

  static List<String> pages() throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md"),
              files
                  .map(file -> "docs/" + file.getFileName())
                  .filter(name -> name.endsWith(".md"))
                  .sorted())
          .toList();
    }
  }

  static String read(String page) throws IOException {
    return Files.readString(ROOT.resolve(page));
  }

  static List<String> snippets(String page, String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(read(page))
        .results()
        .map(snippet -> snippet.group(1))
        .toList();
  }
}
