package dev.jdbcgovernor.benchmarks.overhead;

import com.alibaba.druid.proxy.DruidDriver;
import com.p6spy.engine.spy.P6DataSource;
import dev.jdbcgovernor.GovernedDataSource;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.instrumentation.jdbc.datasource.JdbcTelemetry;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import javax.sql.DataSource;
import net.ttddyy.dsproxy.proxy.ProxyJdbcObject;
import net.ttddyy.dsproxy.support.ProxyDataSourceBuilder;

/** A way to the database. Each peer is set up to do the least that it can while in the path. */
public enum Contender {
  BARE("Bare") {
    @Override
    DataSource open(Target target, boolean pooled, Path rules) {
      return target.open(pooled);
    }

    @Override
    boolean hasRun(Statement statement) {
      return Stream.of(GOVERNOR, P6SPY, DATASOURCE_PROXY, OPENTELEMETRY)
          .noneMatch(wrapper -> wrapper.hasRun(statement));
    }
  },

  /** The wrapped pool where there is a pool, and otherwise the URL prefix. */
  GOVERNOR("Governor") {
    @Override
    DataSource open(Target target, boolean pooled, Path rules) {
      if (pooled) {
        return GovernedDataSource.builder(target.open(true)).rules(rules).build();
      }
      Properties settings = new Properties();
      settings.setProperty("governor.rules", rules.toString());
      return target
          .withUrl(target.url().replaceFirst("jdbc:", "jdbc:governor:"))
          .unpooled(settings);
    }

    @Override
    boolean hasRun(Statement statement) {
      return isFrom("dev.jdbcgovernor.internal.", statement);
    }
  },

  /** Without its logging module. */
  P6SPY("p6spy") {
    @Override
    DataSource open(Target target, boolean pooled, Path rules) {
      System.setProperty("p6spy.config.modulelist", "com.p6spy.engine.spy.P6SpyFactory");
      System.setProperty("p6spy.config.appender", "com.p6spy.engine.spy.appender.Slf4JLogger");
      return new P6DataSource(target.open(pooled));
    }

    @Override
    boolean hasRun(Statement statement) {
      return isFrom("com.p6spy.", statement);
    }
  },

  /** With no listener, and results not wrapped. */
  DATASOURCE_PROXY("datasource-proxy") {
    @Override
    DataSource open(Target target, boolean pooled, Path rules) {
      return ProxyDataSourceBuilder.create(target.open(pooled)).build();
    }

    @Override
    boolean hasRun(Statement statement) {
      return statement instanceof ProxyJdbcObject;
    }
  },

  /** With the no-op API, and so no span recorded. */
  OPENTELEMETRY("OpenTelemetry") {
    @Override
    DataSource open(Target target, boolean pooled, Path rules) {
      return JdbcTelemetry.create(OpenTelemetry.noop()).wrap(target.open(pooled));
    }

    @Override
    boolean hasRun(Statement statement) {
      return isFrom("io.opentelemetry.", statement);
    }
  },

  /** The stat filter without SQL merging. It wraps a driver, so it sits below the pool. */
  DRUID("Druid") {
    @Override
    DataSource open(Target target, boolean pooled, Path rules) throws SQLException {
      return underDruid("stat", target).open(pooled);
    }

    @Override
    boolean hasRun(Statement statement) {
      return DruidDriver.getProxyDataSources().values().stream()
          .flatMap(source -> source.getDataSourceStat().getSqlStatMap().values().stream())
          .anyMatch(sql -> sql.getExecuteCount() > 0);
    }
  },

  /** The stat filter with SQL merging, which groups statements by shape as the governor does. */
  DRUID_MERGING("Druid mergeStat") {
    @Override
    DataSource open(Target target, boolean pooled, Path rules) throws SQLException {
      return underDruid("mergeStat", target).open(pooled);
    }

    @Override
    boolean hasRun(Statement statement) {
      return DRUID.hasRun(statement);
    }
  };

  static final List<Contender> WRAPPERS =
      List.of(GOVERNOR, P6SPY, DATASOURCE_PROXY, OPENTELEMETRY, DRUID, DRUID_MERGING);

  final String label;

  Contender(String label) {
    this.label = label;
  }

  abstract DataSource open(Target target, boolean pooled, Path rules) throws SQLException;

  /** Whether a statement that has just been executed went this way. */
  abstract boolean hasRun(Statement statement);

  private static Target underDruid(String filter, Target target) throws SQLException {
    String driver = DriverManager.getDriver(target.url()).getClass().getName();
    return target.withUrl(
        "jdbc:wrap-jdbc:driver=%s:filters=%s:name=shop:%s".formatted(driver, filter, target.url()));
  }

  private static boolean isFrom(String packagePrefix, Statement statement) {
    return statement.getClass().getName().startsWith(packagePrefix);
  }
}
