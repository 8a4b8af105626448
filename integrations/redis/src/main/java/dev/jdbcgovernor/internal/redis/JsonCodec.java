package dev.jdbcgovernor.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import com.google.gson.TypeAdapter;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.jdbcgovernor.internal.fleet.MessageCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** Encodes a value as JSON, compresses the JSON, and writes the result in Base64. */
final class JsonCodec implements MessageCodec {
  static final JsonCodec INSTANCE = new JsonCodec();

  static final int MAX_JSON_BYTES = 16 << 20;
  private static final int MAX_NESTING = 16;

  private final Gson gson =
      new GsonBuilder()
          .setStrictness(Strictness.STRICT)
          .disableJdkUnsafe()
          .disableHtmlEscaping()
          // A null is written out, so that the receiver can tell it from a missing component.
          .serializeNulls()
          .registerTypeAdapter(double.class, new DoubleAsString())
          .registerTypeAdapter(Double.class, new DoubleAsString().nullSafe())
          .registerTypeAdapterFactory(new NullSafeAdapters())
          .create();

  /** JSON has no number for NaN or infinity. */
  private static final class DoubleAsString extends TypeAdapter<Double> {
    @Override
    public void write(JsonWriter out, Double value) throws IOException {
      out.value(value.toString());
    }

    @Override
    public Double read(JsonReader in) throws IOException {
      return Double.valueOf(in.nextString());
    }
  }

  private JsonCodec() {}

  @Override
  public @Nullable String encode(Object value) {
    byte[] json = gson.toJson(value).getBytes(UTF_8);
    return json.length > MAX_JSON_BYTES ? null : compress(json);
  }

  @Override
  public <T> T decode(String text, Class<T> type) {
    return read(text, TypeToken.get(type));
  }

  @Override
  public <T> List<T> decodeList(String text, Class<T> elementType) {
    List<?> elements = (List<?>) read(text, TypeToken.getParameterized(List.class, elementType));
    if (elements.contains(null)) {
      throw malformed();
    }
    return elements.stream().map(elementType::cast).toList();
  }

  static String compress(byte[] json) {
    var compressed = new ByteArrayOutputStream();
    try (var out = new DeflaterOutputStream(compressed)) {
      out.write(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(compressed.toByteArray());
  }

  private static String decompress(String text) throws IOException {
    byte[] compressed = Base64.getDecoder().decode(text);
    try (var in = new InflaterInputStream(new ByteArrayInputStream(compressed))) {
      byte[] json = in.readNBytes(MAX_JSON_BYTES + 1);
      if (json.length > MAX_JSON_BYTES) {
        throw malformed();
      }
      return new String(json, UTF_8);
    }
  }

  private <T> T read(String text, TypeToken<T> type) {
    T value;
    try (var in = new JsonReader(new StringReader(decompress(text)))) {
      in.setNestingLimit(MAX_NESTING);
      value = gson.fromJson(in, type);
    } catch (IOException | RuntimeException e) {
      throw malformed();
    }
    if (value == null) {
      throw malformed();
    }
    return value;
  }

  /** The exception has no cause, because Gson's messages can repeat the values that were sent. */
  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException("A malformed message");
  }
}
