package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.runtime.GovernedUrl;
import dev.jdbcgovernor.internal.runtime.InnerDrivers;
import dev.jdbcgovernor.internal.runtime.Settings;
import dev.jdbcgovernor.internal.util.SqlSupplier;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How to reach a second endpoint. Connections with equal keys share one pool. */
public record OffloadTarget(
    Object key, SqlSupplier<Connection> connector, int poolSize, boolean writable, SetUp setUp) {
  private static final Pattern CREDENTIAL = Pattern.compile("(?i)[?&;](user|password)=([^&;]*)");

  /** What the application's own pool does to a new connection. */
  public record SetUp(@Nullable String initSql, @Nullable String catalog, @Nullable String schema) {
    public static final SetUp NONE = new SetUp(null, null, null);
  }

  /**
   * The endpoint of the settings, reached with the first one's properties and credentials; or null.
   */
  public static @Nullable OffloadTarget of(
      Settings settings, String firstUrl, Supplier<Properties> first, SetUp setUp)
      throws SQLException {
    if (settings.serverlessUrl() == null) {
      return null;
    }
    GovernedUrl url = GovernedUrl.parse(settings.serverlessUrl());
    Driver driver = InnerDrivers.find(url);
    Supplier<Properties> properties = () -> withCredentials(first.get(), firstUrl, url.inner());
    List<Object> key =
        List.of(
            url.inner(),
            properties.get(),
            setUp,
            settings.serverlessPoolSize(),
            settings.serverlessWritable());
    return new OffloadTarget(
        key,
        () -> driver.connect(url.inner(), properties.get()),
        settings.serverlessPoolSize(),
        settings.serverlessWritable(),
        setUp);
  }

  @Override
  public String toString() {
    return "the serverless endpoint";
  }

  private static Properties withCredentials(Properties given, String firstUrl, String secondUrl) {
    Properties properties = Settings.flatten(given);
    for (Matcher found = CREDENTIAL.matcher(firstUrl); found.find(); ) {
      String value =
          found.group().startsWith(";")
              ? found.group(2)
              : URLDecoder.decode(found.group(2), StandardCharsets.UTF_8);
      properties.setProperty(found.group(1).toLowerCase(Locale.ROOT), value);
    }
    // Those of the second URL win, and H2 rejects a setting that is given twice.
    CREDENTIAL
        .matcher(secondUrl)
        .results()
        .forEach(found -> properties.remove(found.group(1).toLowerCase(Locale.ROOT)));
    return properties;
  }
}
