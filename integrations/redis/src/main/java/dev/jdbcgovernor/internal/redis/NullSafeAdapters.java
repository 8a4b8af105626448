package dev.jdbcgovernor.internal.redis;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Keeps Gson from inventing nulls when another release wrote the message. A missing record
 * component becomes empty, and an unknown enum constant makes the message unreadable.
 */
final class NullSafeAdapters implements TypeAdapterFactory {

  @Override
  public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> token) {
    Class<? super T> type = token.getRawType();
    if (!type.isRecord() && !type.isEnum()) {
      return null;
    }
    TypeAdapter<T> standard = gson.getDelegateAdapter(this, token);
    RecordComponent[] components =
        type.isRecord() ? type.getRecordComponents() : new RecordComponent[0];
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        standard.write(out, value);
      }

      @Override
      public T read(JsonReader in) {
        JsonElement json = JsonParser.parseReader(in);
        for (RecordComponent component : components) {
          // Gson itself gives a missing primitive the value zero.
          if (!component.getType().isPrimitive()) {
            json.getAsJsonObject()
                .asMap()
                .putIfAbsent(component.getName(), emptyValueOf(component.getType()));
          }
        }
        T value = standard.fromJsonTree(json);
        if (value == null) {
          throw new JsonParseException("An unknown constant of " + type.getName());
        }
        return value;
      }
    }.nullSafe();
  }

  /** Gson reads an empty object as an empty map or record, a zero duration, or the epoch. */
  private static JsonElement emptyValueOf(Class<?> type) {
    if (type == String.class) {
      return new JsonPrimitive("");
    }
    return Collection.class.isAssignableFrom(type) ? new JsonArray() : new JsonObject();
  }
}
