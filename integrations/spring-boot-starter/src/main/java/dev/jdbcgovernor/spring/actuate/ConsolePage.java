package dev.jdbcgovernor.spring.actuate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import org.springframework.core.io.ClassPathResource;

/**
 * The console as one file, so that no part of it lies outside the endpoint's exposure and security.
 * Its policy lets the browser run this script alone, and fetch from this origin alone.
 */
final class ConsolePage {
  private ConsolePage() {}

  static String assemble() {
    String style = read("uplot/uPlot.min.css", "console.css");
    String script =
        read(
            "uplot/uPlot.iife.min.js",
            "text.js",
            "charts.js",
            "queues.js",
            "tables.js",
            "console.js");
    String policy =
        "default-src 'none'; base-uri 'none'; connect-src 'self'; img-src data:; style-src %s; script-src %s"
            .formatted(hash(style), hash(script));
    return read("console.html")
        .replace("{{policy}}", policy)
        .replace("{{style}}", style)
        .replace("{{script}}", script);
  }

  /** With the line ends that a browser hashes, whatever a checkout has made of them. */
  private static String read(String... names) {
    StringBuilder text = new StringBuilder();
    for (String name : names) {
      try {
        new ClassPathResource(name, ConsolePage.class)
            .getContentAsString(UTF_8)
            .lines()
            .forEach(line -> text.append(line).append('\n'));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return text.toString();
  }

  private static String hash(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has SHA-256", e);
    }
  }
}
