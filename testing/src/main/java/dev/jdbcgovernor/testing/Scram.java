package dev.jdbcgovernor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Hashes passwords as PostgreSQL stores them (RFC 5802), but with one iteration. The client repeats
 * the iterations for every connection, and the usual 4,096 cost more than most tests do.
 */
final class Scram {
  private static final String SALT = "salt";

  private Scram() {}

  /** PostgreSQL accepts the result wherever it takes a new password. */
  static String secretOf(String password) {
    try {
      // PBKDF2 with one iteration: the HMAC of the salt and the block number.
      byte[] salted = hmac(password.getBytes(UTF_8), SALT + "\0\0\0\1");
      byte[] storedKey = MessageDigest.getInstance("SHA-256").digest(hmac(salted, "Client Key"));
      return "SCRAM-SHA-256$1:%s$%s:%s"
          .formatted(
              base64(SALT.getBytes(UTF_8)), base64(storedKey), base64(hmac(salted, "Server Key")));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(key, "HmacSHA256"));
    return mac.doFinal(text.getBytes(UTF_8));
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
