package dev.jdbcgovernor.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A Lua script, and the digest by which Redis knows it. */
record LuaScript(String text, String digest) {

  /** Joins resources of this package, so that scripts can share functions. */
  static LuaScript of(String... resources) {
    StringBuilder text = new StringBuilder();
    for (String resource : resources) {
      try (InputStream in =
          requireNonNull(LuaScript.class.getResourceAsStream(resource), resource)) {
        text.append(new String(in.readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new LuaScript(text.toString(), Base16.digest(text.toString().getBytes(UTF_8)));
  }
}
