package dev.jdbcgovernor.transparency;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.net.URI;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.RowIdLifetime;
import java.sql.SQLWarning;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Wrapper;
import java.util.Calendar;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/** Values of every type in a JDBC signature, distinct enough to show a swap or a constant. */
final class Samples {
  private final RecordingDriver driver;
  private final boolean flag;

  /** A boolean has too few values to be distinct, so callers try both for {@code flag}. */
  Samples(RecordingDriver driver, boolean flag) {
    this.driver = driver;
    this.flag = flag;
  }

  Object[] argumentsOf(Method method) throws IOException {
    Class<?>[] types = method.getParameterTypes();
    Object[] arguments = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      arguments[i] = of(types[i], 2 + i);
    }
    return arguments;
  }

  Object resultOf(Method method) throws IOException {
    if (method.getName().equals("unwrap")) {
      return driver.stub(Wrapper.class);
    }
    return method.getReturnType() == void.class ? null : of(method.getReturnType(), 42);
  }

  private Object of(Class<?> type, int seed) throws IOException {
    return switch (type.getSimpleName()) {
      case "boolean" -> flag == (seed % 2 == 0);
      case "byte" -> (byte) seed;
      case "short" -> (short) seed;
      case "int" -> seed;
      case "long" -> (1L << 40) + seed;
      case "float" -> seed + 0.5f;
      case "double" -> seed + 0.1;
      case "byte[]" -> new byte[] {(byte) seed};
      case "int[]" -> new int[] {seed};
      case "long[]" -> new long[] {seed};
      case "String[]", "Object[]" -> new String[] {"element " + seed};
      case "String", "Object" -> "SELECT column" + seed + " FROM sample";
      case "BigDecimal" -> BigDecimal.valueOf(seed, 1);
      case "Date" -> new Date(seed);
      case "Time" -> new Time(seed);
      case "Timestamp" -> Timestamp.valueOf("2024-02-29 12:00:00.0000000" + seed);
      case "Calendar" -> Calendar.getInstance(TimeZone.getTimeZone("Asia/Tokyo"));
      case "URL" -> URI.create("file:/sample" + seed).toURL();
      case "InputStream" -> new ByteArrayInputStream(new byte[] {(byte) seed});
      case "Reader" -> new StringReader("text " + seed);
      case "Class" -> RecordingDriver.Stub.class;
      case "Map" -> Map.of("type" + seed, String.class);
      case "Properties" -> properties("key", "value " + seed);
      case "SQLType" -> JDBCType.DECIMAL;
      case "SQLWarning" -> new SQLWarning("warning " + seed);
      case "RowIdLifetime" -> RowIdLifetime.ROWID_VALID_SESSION;
      default -> driver.stub(type);
    };
  }

  static Properties properties(String key, String value) {
    Properties properties = new Properties();
    properties.setProperty(key, value);
    return properties;
  }
}
