package dev.jdbcgovernor.internal.jdbc;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.internal.admin.ResultTable;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/** Converts a value of the governor's own rows to the type that a getter asks for. */
final class OwnValues {
  private static final Map<Class<?>, Object> ZEROS =
      Map.of(
          boolean.class,
          false,
          byte.class,
          (byte) 0,
          short.class,
          (short) 0,
          int.class,
          0,
          long.class,
          0L,
          float.class,
          0f,
          double.class,
          0d);
  private static final Set<String> TRUE = Set.of("true", "t", "yes", "1");
  private static final Set<String> FALSE = Set.of("false", "f", "no", "0");

  private OwnValues() {}

  static @Nullable Object as(Class<?> type, ResultTable.Cell cell) throws SQLException {
    Object value = cell.value();
    if (value == null) {
      return ZEROS.get(type);
    }
    String text = String.valueOf(cell.text());
    Class<?> wanted = type.isPrimitive() ? requireNonNull(ZEROS.get(type)).getClass() : type;
    if (wanted == String.class) {
      return text;
    }
    try {
      return wanted.isInstance(value) ? value : convert(wanted, value, text);
    } catch (IllegalArgumentException | ArithmeticException e) {
      // Its message would hold the value.
      throw new SQLDataException("The value cannot be read as " + type.getSimpleName(), "22018");
    }
  }

  private static Object convert(Class<?> type, Object value, String text) throws SQLException {
    return switch (type.getSimpleName()) {
      case "Boolean" -> truth(text);
      case "Byte" -> whole(value, text).byteValueExact();
      case "Short" -> whole(value, text).shortValueExact();
      case "Integer" -> whole(value, text).intValueExact();
      case "Long" -> whole(value, text).longValueExact();
      case "BigInteger" -> whole(value, text);
      case "Float" -> number(value, text).floatValue();
      case "Double" -> number(value, text).doubleValue();
      case "BigDecimal" -> number(value, text);
      case "byte[]" -> bytes(value, text);
      case "InputStream" -> new ByteArrayInputStream(bytes(value, text));
      case "Blob" -> new SerialBlob(bytes(value, text));
      case "Reader" -> new StringReader(text);
      case "Clob" -> new SerialClob(text.toCharArray());
      case "Timestamp" -> timestamp(value, text);
      case "Date" -> java.sql.Date.valueOf(timestamp(value, text).toLocalDateTime().toLocalDate());
      case "Time" -> Time.valueOf(timestamp(value, text).toLocalDateTime().toLocalTime());
      case "Instant" -> timestamp(value, text).toInstant();
      case "OffsetDateTime" -> timestamp(value, text).toInstant().atOffset(ZoneOffset.UTC);
      case "LocalDateTime" -> timestamp(value, text).toLocalDateTime();
      case "LocalDate" -> timestamp(value, text).toLocalDateTime().toLocalDate();
      case "LocalTime" -> timestamp(value, text).toLocalDateTime().toLocalTime();
      default -> throw new IllegalArgumentException();
    };
  }

  private static boolean truth(String text) {
    String word = text.toLowerCase(Locale.ROOT);
    return TRUE.contains(word) || (!FALSE.contains(word) && new BigDecimal(word).signum() != 0);
  }

  private static BigDecimal number(Object value, String text) {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    return new BigDecimal(text.strip());
  }

  private static BigInteger whole(Object value, String text) {
    return number(value, text).toBigInteger();
  }

  private static byte[] bytes(Object value, String text) {
    return value instanceof byte[] bytes ? bytes : text.getBytes(StandardCharsets.UTF_8);
  }

  @SuppressWarnings("JavaUtilDate") // JDBC's own types.
  private static Timestamp timestamp(Object value, String text) {
    if (value instanceof Timestamp timestamp) {
      return timestamp;
    }
    if (value instanceof java.util.Date date) {
      return new Timestamp(date.getTime());
    }
    if (value instanceof OffsetDateTime time) {
      return Timestamp.from(time.toInstant());
    }
    return value instanceof LocalDateTime time ? Timestamp.valueOf(time) : Timestamp.valueOf(text);
  }
}
