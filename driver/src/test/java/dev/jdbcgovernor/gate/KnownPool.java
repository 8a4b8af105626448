package dev.jdbcgovernor.gate;

import com.alibaba.druid.pool.DruidDataSource;
import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.mchange.v2.c3p0.DataSources;
import com.mchange.v2.c3p0.PooledDataSource;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.TestDatabase;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** The pools that have a gate, each with six connections. */
enum KnownPool {
  HIKARI {
    @Override
    Opened open(TestDatabase db, int timeoutMs) {
      HikariConfig config = WayIn.poolConfig(db);
      config.setMaximumPoolSize(SIZE);
      config.setConnectionTimeout(timeoutMs);
      config.setInitializationFailTimeout(-1);
      HikariDataSource pool = new HikariDataSource(config);
      return new Opened(pool, pool);
    }
  },
  TOMCAT {
    @Override
    Opened open(TestDatabase db, int timeoutMs) {
      var pool = new org.apache.tomcat.jdbc.pool.DataSource();
      pool.setDriverClassName("org.postgresql.Driver");
      pool.setUrl(db.url());
      pool.setUsername(db.user());
      pool.setPassword(db.password());
      pool.setInitialSize(SIZE);
      pool.setMaxActive(SIZE);
      pool.setMaxWait(timeoutMs);
      return new Opened(pool, () -> pool.close(true));
    }
  },
  DBCP {
    @Override
    Opened open(TestDatabase db, int timeoutMs) {
      BasicDataSource pool = new BasicDataSource();
      pool.setUrl(db.url());
      pool.setUsername(db.user());
      pool.setPassword(db.password());
      pool.setMaxTotal(SIZE);
      pool.setMaxWait(Duration.ofMillis(timeoutMs));
      return new Opened(pool, pool);
    }
  },
  DRUID {
    @Override
    Opened open(TestDatabase db, int timeoutMs) {
      DruidDataSource pool = new DruidDataSource();
      pool.setUrl(db.url());
      pool.setUsername(db.user());
      pool.setPassword(db.password());
      pool.setMaxActive(SIZE);
      pool.setMaxWait(timeoutMs);
      return new Opened(pool, pool);
    }
  },
  C3P0 {
    @Override
    Opened open(TestDatabase db, int timeoutMs) {
      ComboPooledDataSource pool = new ComboPooledDataSource();
      pool.setJdbcUrl(db.url());
      pool.setUser(db.user());
      pool.setPassword(db.password());
      pool.setMaxPoolSize(SIZE);
      pool.setCheckoutTimeout(timeoutMs);
      return new Opened(pool, pool);
    }
  },
  /** This class has no getters of its own. */
  C3P0_FROM_FACTORY {
    @Override
    Opened open(TestDatabase db, int timeoutMs) throws SQLException {
      DataSource pool =
          DataSources.pooledDataSource(
              DataSources.unpooledDataSource(db.url(), db.user(), db.password()),
              Map.of("maxPoolSize", SIZE, "checkoutTimeout", timeoutMs));
      return new Opened(pool, (PooledDataSource) pool);
    }
  },
  AGROAL {
    @Override
    Opened open(TestDatabase db, int timeoutMs) throws SQLException {
      AgroalDataSourceConfigurationSupplier settings = new AgroalDataSourceConfigurationSupplier();
      settings
          .connectionPoolConfiguration()
          .maxSize(SIZE)
          .acquisitionTimeout(Duration.ofMillis(timeoutMs))
          .connectionFactoryConfiguration()
          .jdbcUrl(db.url())
          .principal(new NamePrincipal(db.user()))
          .credential(new SimplePassword(db.password()));
      AgroalDataSource pool = AgroalDataSource.from(settings);
      return new Opened(pool, pool);
    }
  };

  static final int SIZE = 6;

  /** A bare pool. It may be closed twice. */
  record Opened(DataSource bare, AutoCloseable closer) implements AutoCloseable {
    @Override
    public void close() throws Exception {
      closer.close();
    }
  }

  abstract Opened open(TestDatabase db, int timeoutMs) throws SQLException;
}
