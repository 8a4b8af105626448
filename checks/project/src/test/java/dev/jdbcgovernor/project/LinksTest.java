package dev.jdbcgovernor.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

  @ParameterizedTest
  @MethodSource("dev.jdbcgovernor.project.Manual#pages")
  void everyLinkLeadsSomewhere(String page) throws IOException {
    Path from = Manual.ROOT.resolve(page);
    for (Matcher link = LINK.matcher(Manual.read(page)); link.find(); ) {
      Path target = link.group(1).isEmpty() ? from : from.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(anchorsOf(target)).as("the headings of %s", target).contains(link.group(2));
      }
    }
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(Manual.read("README.md"))
        .contains(Manual.pages().stream().skip(1).map(page -> "](" + page + ") |").toList());
  }

  private static List<String> anchorsOf(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.replaceFirst("#+ ", "")
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .replace(' ', '-'))
        .toList();
  }
}
