package dev.jdbcgovernor.spring;

import static dev.jdbcgovernor.spring.App.isRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.jdbcgovernor.CallerSnapshot;
import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.GovernedDataSource;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.rules.Rules;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** DataSources that the application defines. */
class SeveralDataSourcesTest {
  private static final String ONE_AT_A_TIME =
      "governor.queues.default_queue: {max_concurrency: 1, max_queue_size: 0}";

  private static HikariDataSource pool(String database) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:h2:mem:" + database);
    pool.setMinimumIdle(1);
    pool.setMaximumPoolSize(10);
    return pool;
  }

  private static DataSource named(App app, String name) {
    return app.context().getBean(name, DataSource.class);
  }

  private static String databaseOf(DataSource dataSource) {
    return new JdbcTemplate(dataSource)
        .queryForObject(
            "SELECT lower(catalog_name) FROM information_schema.schemata LIMIT 1", String.class);
  }

  private static long calls(Governor governor) {
    return governor.getDigests().stream().mapToLong(DigestSnapshot::calls).sum();
  }

  static class ThreePools {
    @Bean
    @Primary
    HikariDataSource shop() {
      return pool("shop");
    }

    @Bean
    DataSource batchPool() {
      return pool("batch");
    }

    @Bean
    DataSource audit() {
      return pool("audit");
    }
  }

  @Test
  void eachPoolCanBeSetApart() {
    try (App app =
        new App.Builder()
            .with(ThreePools.class)
            .closed()
            .yaml(
                """
                governor:
                  warehouses.etl.queues.default_queue.max_concurrency: 1
                  datasources:
                    batch-pool: {warehouse: etl}
                    audit: {enabled: false}
                """)
            .start()) {
      assertThat(isRefused(named(app, "shop"))).isTrue();
      assertThat(isRefused(named(app, "batchPool"))).isFalse();
      assertThat(named(app, "audit")).isExactlyInstanceOf(HikariDataSource.class);
      assertThat(app.bean(GovernedPools.class).governors()).hasSize(1);
      assertThat(calls(app.governor())).isEqualTo(2);
    }
  }

  @Test
  void orOneCanBeGovernedAlone() {
    try (App app =
        new App.Builder()
            .with(ThreePools.class)
            .closed()
            .yaml("governor: {enabled: false, datasources.audit.enabled: true}")
            .start()) {
      assertThat(isRefused(named(app, "shop"))).isFalse();
      assertThat(isRefused(named(app, "audit"))).isTrue();
    }
  }

  /** Takes tenants while it runs, in the usual way: into its own map, and then initializes. */
  static class Tenants extends AbstractRoutingDataSource implements AutoCloseable {
    static final ThreadLocal<String> CURRENT = new ThreadLocal<>();
    private final Map<Object, Object> targets = new HashMap<>();

    Tenants(DataSource bean) {
      targets.put("shop", bean);
      targets.put("north", pool("north"));
      setTargetDataSources(targets);
      setDefaultTargetDataSource(targets.get("north"));
    }

    void add(String tenant, DataSource pool) {
      targets.put(tenant, pool);
      afterPropertiesSet();
    }

    @Override
    protected Object determineCurrentLookupKey() {
      return CURRENT.get();
    }

    @Override
    public void close() {
      CURRENT.remove();
      targets.values().forEach(pool -> ((HikariDataSource) pool).close());
    }
  }

  static class Routing {
    @Bean
    DataSource shop() {
      return pool("shop");
    }

    @Bean
    @Primary
    Tenants tenants(@Qualifier("shop") DataSource shop) {
      return new Tenants(shop);
    }
  }

  @Test
  void aRoutersTargetsAreGovernedOnceBeTheyBeansOrNotOrLateComers() {
    try (App app = new App.Builder().with(Routing.class).yaml(ONE_AT_A_TIME).start()) {
      Tenants tenants = app.bean(Tenants.class);
      assertThat(databaseOf(tenants)).isEqualTo("north");
      tenants.add("south", pool("south"));
      assertThat(databaseOf(tenants)).isEqualTo("north");
      for (String tenant : new String[] {"shop", "north", "south"}) {
        Tenants.CURRENT.set(tenant);
        assertThat(databaseOf(tenants)).isEqualTo(tenant);
      }

      assertThat(calls(app.governor())).isEqualTo(5);
      assertThat(app.governor().getPools()).hasSize(3).allMatch(pool -> pool.reserve() > 0);
      assertThat(app.governor().getCallers().stream().map(CallerSnapshot::pool).distinct())
          .hasSize(3);
    }
  }

  @Test
  void aTargetThatWasClosedAndReplacedIsLetGo() {
    try (App app = new App.Builder().with(Routing.class).start()) {
      Tenants tenants = app.bean(Tenants.class);
      HikariDataSource first = pool("first");
      tenants.add("south", first);
      Tenants.CURRENT.set("south");
      assertThat(databaseOf(tenants)).isEqualTo("first");
      assertThat(app.bean(GovernedPools.class).find(first)).isNotNull();

      first.close();
      tenants.add("south", pool("second"));

      assertThat(databaseOf(tenants)).isEqualTo("second");
      assertThat(app.bean(GovernedPools.class).find(first)).isNull();
    }
  }

  @Test
  void aTargetThatIsABeanKeepsItsOwnSettings() {
    App.Builder routing = new App.Builder().with(Routing.class).closed();
    try (App app = routing.set("governor.datasources.shop.enabled", false).start()) {
      assertThat(isRefused(app.bean(Tenants.class))).isTrue();
      Tenants.CURRENT.set("shop");
      assertThat(isRefused(app.bean(Tenants.class))).isFalse();
    }
  }

  @Test
  void settingsThatWouldNotReachSuchATargetAreAnError() {
    App.Builder routing = new App.Builder().with(Routing.class).set("logging.level.root", "off");

    assertThatThrownBy(routing.set("governor.datasources.tenants.admin", true)::start)
        .hasStackTraceContaining("passes its work to the bean \"shop\"");
  }

  static class Lazy {
    @Bean
    DataSource dataSource() {
      LazyConnectionDataSourceProxy lazy = new LazyConnectionDataSourceProxy(pool("primary"));
      lazy.setReadOnlyDataSource(pool("replica"));
      return lazy;
    }
  }

  @Test
  void thePoolsBelowALazyProxyAreGoverned() {
    try (App app = new App.Builder().with(Lazy.class).yaml(ONE_AT_A_TIME).start()) {
      DataSource lazy = app.bean(DataSource.class);
      var readOnly = new TransactionTemplate(new DataSourceTransactionManager(lazy));
      readOnly.setReadOnly(true);

      assertThat(databaseOf(lazy)).isEqualTo("primary");
      assertThat(readOnly.<String>execute(status -> databaseOf(lazy))).isEqualTo("replica");
      assertThat(calls(app.governor())).isEqualTo(2);
    }
  }

  static class Layers {
    @Bean
    @Primary
    @Scope(proxyMode = ScopedProxyMode.TARGET_CLASS)
    HikariDataSource scoped() {
      return pool("scoped");
    }

    @Bean
    DataSource alias(HikariDataSource scoped) {
      return scoped;
    }

    @Bean
    GovernedDataSource byHand(HikariDataSource scoped) {
      return GovernedDataSource.builder(scoped).rules(Rules.empty()).build();
    }
  }

  @Test
  void scopedProxiesAliasesAndTheApplicationsOwnWrappersAddNoSecondGovernor() throws SQLException {
    try (App app = new App.Builder().with(Layers.class).yaml(ONE_AT_A_TIME).start()) {
      Governor ours = named(app, "scoped").unwrap(GovernedDataSource.class).governor();
      Governor theirs = app.bean(GovernedDataSource.class).governor();
      for (String bean : new String[] {"scoped", "alias", "byHand"}) {
        assertThat(databaseOf(named(app, bean))).isEqualTo("scoped");
      }

      assertThat(calls(ours)).isEqualTo(2);
      assertThat(calls(theirs)).isEqualTo(1);
      assertThat(app.bean(GovernedPools.class).governors()).containsOnly(ours, theirs);
    }
  }

  static final class HomeMade extends AbstractDataSource {
    @Override
    public Connection getConnection() throws SQLException {
      return DriverManager.getConnection("jdbc:h2:mem:home");
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
      return getConnection();
    }
  }

  static class Unknown {
    @Bean
    DataSource dataSource() {
      return new HomeMade();
    }
  }

  @Test
  void aDataSourceOfAnUnknownKindIsWrappedOnlyOnRequest() {
    try (App app = new App.Builder().with(Unknown.class).closed().start()) {
      assertThat(app.bean(DataSource.class)).isExactlyInstanceOf(HomeMade.class);
    }
    App.Builder vouched = new App.Builder().set("governor.datasources.dataSource.enabled", true);
    try (App app = vouched.with(Unknown.class).closed().start()) {
      assertThat(isRefused(app.bean(DataSource.class))).isTrue();
    }
  }
}
