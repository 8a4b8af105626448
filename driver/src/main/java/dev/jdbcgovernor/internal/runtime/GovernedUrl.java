package dev.jdbcgovernor.internal.runtime;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A JDBC URL, split into the governor's settings and the URL of the database's own driver. */
public final class GovernedUrl {
  private static final String PREFIX = "jdbc:governor:";

  // Where settings are separated by semicolons, a value such as a path may hold an ampersand.
  private static final Pattern SETTING =
      Pattern.compile(
          "(?i)(?:[?&](governor\\.[\\w.-]*)=?([^&;]*)"
              + "|;(governor\\.[\\w.-]*)=?((?:[^&;]++|&(?!governor\\.))*+))");

  private static final Pattern SUBPROTOCOL = Pattern.compile("jdbc:([A-Za-z][\\w+.-]{0,40}):");

  private final String inner;
  private final Map<String, String> settings;

  private GovernedUrl(String inner, Map<String, String> settings) {
    this.inner = inner;
    this.settings = settings;
  }

  public static boolean isOurs(String url) {
    return hasPrefix(url) || (url.startsWith("jdbc:") && SETTING.matcher(url).find());
  }

  public static GovernedUrl parse(String url) throws SQLException {
    String bare = url;
    if (hasPrefix(url)) {
      String rest = url.substring(PREFIX.length());
      bare = rest.startsWith("jdbc:") ? rest : "jdbc:" + rest;
    }
    Map<String, String> settings = new LinkedHashMap<>();
    StringBuilder inner = new StringBuilder();
    boolean questionMarkRemoved = false;
    int copied = 0;
    for (Matcher setting = SETTING.matcher(bare); setting.find(); copied = setting.end()) {
      if (setting.start() > copied) {
        inner.append(kept(bare.substring(copied, setting.start()), questionMarkRemoved));
        questionMarkRemoved = false;
      }
      questionMarkRemoved |= bare.charAt(setting.start()) == '?';
      int group = setting.group(1) != null ? 1 : 3;
      String key = setting.group(group).toLowerCase(Locale.ROOT);
      // A mistyped separator runs the next setting, perhaps a password, into this value.
      if (setting.group(group + 1).contains("=") && !key.equals(Settings.SERVERLESS_URL)) {
        throw Settings.invalid(
            "The URL's "
                + key
                + " runs into another setting; check the separator after it, or write = as %3D");
      }
      String value = decode(key, setting.group(group + 1));
      String earlier = settings.put(key, value);
      if (earlier != null && !earlier.equals(value)) {
        throw Settings.invalid("The URL sets " + key + " twice, to different values");
      }
    }
    inner.append(kept(bare.substring(copied), questionMarkRemoved));
    return new GovernedUrl(inner.toString(), settings);
  }

  /** The settings that a connection by this URL gets from it and from its properties. */
  public static Map<String, String> settingsOf(String url, Properties properties)
      throws SQLException {
    Map<String, String> settings = new HashMap<>();
    Settings.overlay(settings, Settings.flatten(properties), "the properties");
    Settings.overlay(settings, parse(url).settings(), "the URL");
    return settings;
  }

  /** The properties that the database's own driver gets: a copy, without ours. */
  public static Properties innerProperties(Properties properties) {
    Properties inner = Settings.flatten(properties);
    inner.keySet().removeIf(key -> key instanceof String name && Settings.isOurs(name));
    return inner;
  }

  public String inner() {
    return inner;
  }

  public Map<String, String> settings() {
    return settings;
  }

  /** The only part of the URL that is safe to show, such as {@code postgresql}; may be empty. */
  String subprotocol() {
    Matcher matcher = SUBPROTOCOL.matcher(inner);
    return matcher.lookingAt() ? matcher.group(1) : "";
  }

  private static boolean hasPrefix(String url) {
    return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  private static String kept(String part, boolean questionMarkRemoved) {
    return questionMarkRemoved && part.startsWith("&") ? "?" + part.substring(1) : part;
  }

  private static String decode(String key, String value) throws SQLException {
    try {
      return URLDecoder.decode(value.replace("+", "%2B"), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException e) {
      throw Settings.invalid("The URL's " + key + " has a stray %; write it as %25");
    }
  }
}
