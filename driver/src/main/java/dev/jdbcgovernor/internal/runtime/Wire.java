package dev.jdbcgovernor.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs {@linkplain PlainData plain data} into one word of text. The core has no JSON library, and
 * Java's own serialization would let a message choose the classes to load.
 */
final class Wire {
  static final int MAX_UNPACKED_BYTES = 16 << 20;
  private static final int MAX_DEPTH = 16;

  private static final int NULL = 0;
  private static final int TEXT = 1;
  private static final int LIST = 2;
  private static final int MAP = 3;

  private Wire() {}

  /** Returns null if it is too large to be unpacked. */
  static @Nullable String pack(@Nullable Object data) {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try {
      var plain = new ByteArrayOutputStream();
      write(data, new DataOutputStream(plain));
      if (plain.size() > MAX_UNPACKED_BYTES) {
        return null;
      }
      var packed = new ByteArrayOutputStream();
      try (var out = new DeflaterOutputStream(packed, deflater)) {
        plain.writeTo(out);
      }
      return Base64.getEncoder().encodeToString(packed.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
  }

  /** Throws {@link IllegalArgumentException} for what {@link #pack} did not make. */
  static @Nullable Object unpack(String text) {
    byte[] packed = Base64.getDecoder().decode(text);
    try (var in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
      byte[] plain = in.readNBytes(MAX_UNPACKED_BYTES);
      return read(new DataInputStream(new ByteArrayInputStream(plain)), 0);
    } catch (IOException e) {
      throw new IllegalArgumentException("A malformed message", e);
    }
  }

  private static void write(@Nullable Object data, DataOutputStream out) throws IOException {
    if (data == null) {
      out.write(NULL);
    } else if (data instanceof List<?> list) {
      out.write(LIST);
      out.writeInt(list.size());
      for (Object item : list) {
        write(item, out);
      }
    } else if (data instanceof Map<?, ?> map) {
      out.write(MAP);
      out.writeInt(map.size());
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        write(entry.getKey(), out);
        write(entry.getValue(), out);
      }
    } else {
      byte[] bytes = ((String) data).getBytes(UTF_8);
      out.write(TEXT);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  private static @Nullable Object read(DataInputStream in, int depth) throws IOException {
    int kind = in.readUnsignedByte();
    if (kind == NULL) {
      return null;
    }
    int size = in.readInt();
    if (kind > MAP || depth > MAX_DEPTH || size < 0 || size > in.available()) {
      throw new IOException("Out of bounds");
    }
    if (kind == TEXT) {
      return new String(in.readNBytes(size), UTF_8);
    }
    if (kind == LIST) {
      List<@Nullable Object> list = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        list.add(read(in, depth + 1));
      }
      return list;
    }
    Map<String, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < size; i++) {
      map.put(String.valueOf(read(in, depth + 1)), read(in, depth + 1));
    }
    return map;
  }
}
