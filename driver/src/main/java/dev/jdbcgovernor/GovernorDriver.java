package dev.jdbcgovernor;

import dev.jdbcgovernor.internal.connect.PrefixConnector;
import dev.jdbcgovernor.internal.runtime.GovernedUrl;
import dev.jdbcgovernor.internal.runtime.InnerDrivers;
import dev.jdbcgovernor.internal.runtime.Settings;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC driver for URLs that begin with {@code jdbc:governor:}.
 *
 * <pre>{@code
 * DriverManager.getConnection("jdbc:governor:postgresql://db/shop?governor.rules=rules.yaml");
 * }</pre>
 *
 * <p>Where a framework picks its SQL dialect by the URL's prefix, name this class as the driver and
 * leave the prefix out; the URL must then have a {@code governor.*} setting.
 *
 * <p>Under a pool, a statement that waits here holds a pooled connection. {@link
 * GovernedDataSource} avoids that.
 */
public final class GovernorDriver implements Driver {
  static {
    try {
      DriverManager.registerDriver(new GovernorDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  /** Creates the driver. It has no state: all instances share their queues. */
  public GovernorDriver() {}

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties info) throws SQLException {
    return acceptsURL(url)
        ? PrefixConnector.connect(url, info == null ? new Properties() : info)
        : null;
  }

  @Override
  public boolean acceptsURL(@Nullable String url) {
    return url != null && GovernedUrl.isOurs(url);
  }

  /** Lists the governor's settings, followed by those of the database's own driver. */
  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties info)
      throws SQLException {
    Properties given = info == null ? new Properties() : info;
    List<DriverPropertyInfo> all = new ArrayList<>();
    for (String key : Settings.KEYS) {
      all.add(new DriverPropertyInfo(key, given.getProperty(key)));
    }
    if (acceptsURL(url)) {
      GovernedUrl parts = GovernedUrl.parse(url);
      DriverPropertyInfo[] inner =
          InnerDrivers.find(parts)
              .getPropertyInfo(parts.inner(), GovernedUrl.innerProperties(given));
      all.addAll(inner == null ? List.of() : Arrays.asList(inner));
    }
    return all.toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return 0;
  }

  @Override
  public int getMinorVersion() {
    return 1;
  }

  /** Returns false, since that depends on the database's own driver. */
  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public java.util.logging.Logger getParentLogger() {
    return java.util.logging.Logger.getLogger("dev.jdbcgovernor");
  }
}
