package dev.jdbcgovernor.internal.sql.command;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/**
 * Digests. Users put them in rules, so this definition is frozen: the first 128 bits of the SHA-256
 * of a statement's masked tokens in UTF-8, each followed by NUL. A quoted name has a double quote
 * before it; in any other token ASCII letters are in lower case.
 */
public final class Digest {
  private static final int BYTES = 16;
  private static final int CHUNK_CHARS = 4096;

  private Digest() {}

  public static String of(MaskedStatement statement) {
    MessageDigest sha = sha256();
    StringBuilder chunk = new StringBuilder();
    for (int i = 0; i < statement.size(); i++) {
      if (statement.isQuotedName(i)) {
        chunk.append('"').append(statement.text(i));
      } else {
        appendLowerCase(chunk, statement.text(i));
      }
      chunk.append('\0');
      if (chunk.length() >= CHUNK_CHARS) {
        sha.update(chunk.toString().getBytes(StandardCharsets.UTF_8));
        chunk.setLength(0);
      }
    }
    sha.update(chunk.toString().getBytes(StandardCharsets.UTF_8));
    return HexFormat.of().formatHex(sha.digest(), 0, BYTES);
  }

  /** A single statement's own digest; for any other number, the hash of theirs in order. */
  public static String ofScript(List<String> digests) {
    if (digests.size() == 1) {
      return digests.get(0);
    }
    MessageDigest sha = sha256();
    for (String digest : digests) {
      sha.update(digest.getBytes(StandardCharsets.UTF_8));
    }
    return HexFormat.of().formatHex(sha.digest(), 0, BYTES);
  }

  private static void appendLowerCase(StringBuilder out, String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      out.append(c < 128 ? Character.toLowerCase(c) : c);
    }
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java platform has SHA-256", e);
    }
  }
}
