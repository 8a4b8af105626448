package dev.jdbcgovernor.spring.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.core.io.ClassPathResource;
import org.springframework.util.MimeType;

/**
 * The console's files. The endpoint serves them, so that none lies outside its exposure and
 * security. Nothing is inline, because an application's Content-Security-Policy may forbid that.
 */
final class ConsoleFiles {
  private ConsoleFiles() {}

  static @Nullable WebEndpointResponse<Object> find(String name) {
    return switch (name) {
      case "console" -> join("text/html", "console.html");
      case "console.svg" -> join("image/svg+xml", "console.svg");
      case "console.css" -> join("text/css", "uplot/uPlot.min.css", "console.css");
      case "console.js" ->
          join(
              "text/javascript",
              "uplot/uPlot.iife.min.js",
              "text.js",
              "data.js",
              "charts.js",
              "pools.js",
              "queues.js",
              "tables.js",
              "story.js",
              "console.js");
      default -> null;
    };
  }

  private static WebEndpointResponse<Object> join(String type, String... names) {
    StringBuilder text = new StringBuilder();
    for (String name : names) {
      try {
        text.append(new ClassPathResource(name, ConsoleFiles.class).getContentAsString(UTF_8));
        text.append('\n');
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new WebEndpointResponse<>(text.toString(), new MimeType(MimeType.valueOf(type), UTF_8));
  }
}
