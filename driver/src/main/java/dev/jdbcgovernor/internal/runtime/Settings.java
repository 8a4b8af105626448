package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.Mode;
import dev.jdbcgovernor.internal.admission.PoolUsage;
import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.rules.Vocabulary;
import dev.jdbcgovernor.rules.Rules;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one connection or wrapped pool, checked.
 *
 * @param rulesLocation a path or {@code classpath:...}, or null for none
 * @param fallbackRulesLocation likewise, for the time until a fleet's rules come
 * @param poolSize {@link PoolUsage#UNKNOWN_SIZE} where it is not given
 */
public record Settings(
    @Nullable String rulesLocation,
    @Nullable String fallbackRulesLocation,
    Mode mode,
    String warehouse,
    boolean admin,
    String applicationName,
    int poolSize,
    @Nullable String serverlessUrl,
    int serverlessPoolSize,
    boolean serverlessWritable,
    @Nullable FleetAddress fleet) {

  public static final String RULES = "governor.rules";
  public static final String FALLBACK_RULES = "governor.fallback_rules";
  public static final String MODE = "governor.mode";
  public static final String WAREHOUSE = "governor.warehouse";
  public static final String ADMIN = "governor.admin";
  public static final String APPLICATION_NAME = "governor.application_name";
  public static final String POOL_SIZE = "governor.pool_size";

  public static final String SERVERLESS_URL = "governor.serverless_url";
  public static final String SERVERLESS_POOL_SIZE = "governor.serverless_pool_size";
  public static final String SERVERLESS_WRITABLE = "governor.serverless_writable";

  public static final String FLEET = "governor.fleet";
  public static final String FLEET_PREFIX = "governor.fleet_prefix";

  public static final List<String> KEYS =
      List.of(
          RULES,
          FALLBACK_RULES,
          MODE,
          WAREHOUSE,
          ADMIN,
          APPLICATION_NAME,
          POOL_SIZE,
          SERVERLESS_URL,
          SERVERLESS_POOL_SIZE,
          SERVERLESS_WRITABLE,
          FLEET,
          FLEET_PREFIX);

  private static final Vocabulary<String> KNOWN = Vocabulary.of("setting", KEYS);
  private static final String PREFIX = "governor.";

  /** A Redis URI, also after {@code Path} has merged its slashes, or any URI with a user. */
  private static final Pattern URI = Pattern.compile("(?i)\\brediss?(-[a-z]+)?:[/\\\\]|://[^/]*@");

  private static final Pattern JDBC_URL = Pattern.compile("(?i)\\bjdbc:\\w+:");

  public static boolean isOurs(String key) {
    return key.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /** Reads each setting from the URL, else the properties, system properties or environment. */
  public static Settings resolve(Map<String, String> fromUrl, Properties properties)
      throws SQLException {
    return resolve(fromUrl, properties, System.getProperties(), System.getenv());
  }

  public static Settings resolve(
      Map<String, String> fromUrl,
      Properties properties,
      Properties system,
      Map<String, String> environment)
      throws SQLException {
    Map<String, String> values = new HashMap<>();
    // Unknown variables are let be: Kubernetes makes GOVERNOR_PORT for a service of that name.
    for (String key : KEYS) {
      String value = environment.get(key.replace('.', '_').toUpperCase(Locale.ROOT));
      if (value != null && !value.isBlank()) {
        values.put(key, value.strip());
      }
    }
    overlay(values, flatten(system), "the system properties");
    overlay(values, flatten(properties), "the properties");
    overlay(values, fromUrl, "the URL");

    for (Map.Entry<String, String> setting : values.entrySet()) {
      requireNoMisplacedUri(setting.getKey(), setting.getValue());
    }
    if ("".equals(values.get(RULES))) {
      throw invalid(RULES + " is empty; give a path, classpath:... or fleet, or leave it out");
    }

    String mode = choice(values, MODE, "enforce", List.of("enforce", "observe", "off"));
    return new Settings(
        values.get(RULES),
        values.getOrDefault(FALLBACK_RULES, "").isEmpty() ? null : values.get(FALLBACK_RULES),
        Mode.valueOf(mode.toUpperCase(Locale.ROOT)),
        values.getOrDefault(WAREHOUSE, Rules.DEFAULT_WAREHOUSE),
        flag(values, ADMIN),
        values.getOrDefault(APPLICATION_NAME, ""),
        size(values, POOL_SIZE, PoolUsage.UNKNOWN_SIZE),
        values.get(SERVERLESS_URL),
        size(values, SERVERLESS_POOL_SIZE, 10),
        flag(values, SERVERLESS_WRITABLE),
        fleet(values));
  }

  /** Every entry, those of the defaults and those that are not text included. */
  public static Properties flatten(Properties properties) {
    Properties flat = new Properties();
    for (String key : properties.stringPropertyNames()) {
      flat.setProperty(key, properties.getProperty(key, ""));
    }
    flat.putAll(properties);
    return flat;
  }

  /** The error for a setting, or a rules file, that cannot be used. */
  public static SQLException invalid(String message) {
    return new SQLNonTransientConnectionException(message, "08001");
  }

  static void overlay(Map<String, String> values, Map<?, ?> source, String place)
      throws SQLException {
    for (Map.Entry<?, ?> entry : source.entrySet()) {
      if (entry.getKey() instanceof String written && isOurs(written)) {
        try {
          // A mistyped separator can run a password into the key, which the error repeats.
          String key = written.replaceFirst("(?s)([:=]).*", "$1...");
          values.put(KNOWN.resolve(key, place), String.valueOf(entry.getValue()).strip());
        } catch (IllegalArgumentException unknown) {
          throw invalid(String.valueOf(unknown.getMessage()));
        }
      }
    }
  }

  /** Paths and names are shown in messages and views, so they must not hold a password. */
  private static void requireNoMisplacedUri(String key, String value) throws SQLException {
    boolean isJdbcUrl = JDBC_URL.matcher(value).find();
    if (key.equals(FLEET) || (key.equals(SERVERLESS_URL) && isJdbcUrl)) {
      return;
    }
    if (isJdbcUrl) {
      throw invalid(key + " must not be a JDBC URL");
    }
    if (URI.matcher(value).find()) {
      throw invalid(
          key
              + " must not be a Redis URI or hold a password; give the URI as "
              + FLEET
              + (key.equals(RULES) ? ", and set " + RULES + "=fleet" : ""));
    }
  }

  // A mistyped URL can run a password into the value before it, so no error repeats a value.
  private static String choice(
      Map<String, String> values, String key, String byDefault, List<String> choices)
      throws SQLException {
    String value = values.getOrDefault(key, byDefault).toLowerCase(Locale.ROOT);
    if (!choices.contains(value)) {
      throw invalid(key + " must be one of " + String.join(", ", choices));
    }
    return value;
  }

  private static @Nullable FleetAddress fleet(Map<String, String> values) throws SQLException {
    String uri = values.get(FLEET);
    String prefix = fleetPrefix(values.getOrDefault(FLEET_PREFIX, FleetAddress.DEFAULT_PREFIX));
    return uri == null || uri.isEmpty() ? null : new FleetAddress(uri, prefix);
  }

  public static String fleetPrefix(String prefix) throws SQLException {
    if (!prefix.matches("[A-Za-z0-9._:-]{1,100}")) {
      throw invalid(FLEET_PREFIX + " must be 1 to 100 letters, digits and . _ : -");
    }
    return prefix;
  }

  private static boolean flag(Map<String, String> values, String key) throws SQLException {
    return Boolean.parseBoolean(choice(values, key, "false", List.of("true", "false")));
  }

  private static int size(Map<String, String> values, String key, int byDefault)
      throws SQLException {
    String value = values.get(key);
    if (value != null && !value.matches("[1-9][0-9]{0,8}")) {
      throw invalid(key + " must be a whole number from 1 to 999999999");
    }
    return value == null ? byDefault : Integer.parseInt(value);
  }

  /** Leaves out the second endpoint's URL, which may hold a password. */
  @Override
  public String toString() {
    return "settings for " + warehouse + " in mode " + mode;
  }
}
