package dev.jdbcgovernor.internal.redis;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Names a member so that an operator can find it: host, process id, and a random part. */
final class MemberName {
  private MemberName() {}

  static String create() {
    return host().replaceAll("[^A-Za-z0-9._-]", "_")
        + "-"
        + ProcessHandle.current().pid()
        + "-"
        + HexFormat.of().toHexDigits(new SecureRandom().nextInt(), 6);
  }

  /** Not from {@code InetAddress}, which can wait long for DNS. */
  private static String host() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException notLinux) {
      return System.getenv().getOrDefault("COMPUTERNAME", "jvm");
    }
  }
}
