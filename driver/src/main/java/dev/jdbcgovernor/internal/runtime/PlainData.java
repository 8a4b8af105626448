package dev.jdbcgovernor.internal.runtime;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into lists, maps and text, and back. Components go by name, so that releases can
 * mix: an unknown one is skipped, and a missing one is empty or zero.
 */
final class PlainData {
  private record Scalar(Function<String, Object> parse, Object absent) {}

  private static final Map<Class<?>, Scalar> SCALARS =
      Map.of(
          String.class, new Scalar(text -> text, ""),
          int.class, new Scalar(Integer::valueOf, 0),
          long.class, new Scalar(Long::valueOf, 0L),
          Long.class, new Scalar(Long::valueOf, 0L),
          double.class, new Scalar(Double::valueOf, 0.0),
          boolean.class, new Scalar(Boolean::valueOf, false),
          Instant.class, new Scalar(Instant::parse, Instant.EPOCH),
          Duration.class, new Scalar(Duration::parse, Duration.ZERO));

  private PlainData() {}

  static @Nullable Object of(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(PlainData::of).toList();
    }
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> fields.put(String.valueOf(key), of(item)));
      return fields;
    }
    if (value instanceof Record) {
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        fields.put(component.getName(), of(get(component, value)));
      }
      return fields;
    }
    return value instanceof Enum<?> word ? word.name() : value == null ? null : value.toString();
  }

  /** Throws a {@link RuntimeException} for data of another shape. */
  static <T> T as(Class<T> type, @Nullable Object data) {
    return requireNonNull(type.cast(convert(type, data)));
  }

  private static @Nullable Object convert(Type type, @Nullable Object data) {
    if (data == null) {
      return null;
    }
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      Type item = arguments[arguments.length - 1];
      if (generic.getRawType() == List.class) {
        return ((List<?>) data).stream().map(each -> convert(item, each)).toList();
      }
      Map<Object, @Nullable Object> map = new LinkedHashMap<>();
      ((Map<?, ?>) data).forEach((key, each) -> map.put(key, convert(item, each)));
      return Collections.unmodifiableMap(map);
    }
    Class<?> plain = (Class<?>) type;
    Scalar scalar = SCALARS.get(plain);
    if (scalar != null) {
      return scalar.parse().apply((String) data);
    }
    if (plain.isEnum()) {
      return Arrays.stream(plain.getEnumConstants())
          .filter(word -> ((Enum<?>) word).name().equals(data))
          .findFirst()
          .orElseThrow();
    }
    return make(plain, (Map<?, ?>) data);
  }

  private static Object make(Class<?> type, Map<?, ?> fields) {
    RecordComponent[] components = type.getRecordComponents();
    @Nullable Object[] values = new Object[components.length];
    for (int i = 0; i < values.length; i++) {
      String name = components[i].getName();
      values[i] =
          fields.containsKey(name)
              ? convert(components[i].getGenericType(), fields.get(name))
              : absent(components[i]);
    }
    try {
      return type.getConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new))
          .newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(type.getName(), e);
    }
  }

  private static @Nullable Object absent(RecordComponent component) {
    Scalar scalar = SCALARS.get(component.getType());
    if (scalar != null) {
      return scalar.absent();
    }
    return convert(
        component.getGenericType(), component.getType() == List.class ? List.of() : Map.of());
  }

  private static @Nullable Object get(RecordComponent component, Object value) {
    try {
      return component.getAccessor().invoke(value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(component.getName(), e);
    }
  }
}
