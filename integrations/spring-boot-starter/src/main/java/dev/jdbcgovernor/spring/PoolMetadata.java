package dev.jdbcgovernor.spring;

import dev.jdbcgovernor.GovernedDataSource;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.metadata.CompositeDataSourcePoolMetadataProvider;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;

/**
 * Shows Boot's metrics and health check the real pool. They read HikariCP's fields, which are empty
 * in a proxy.
 */
final class PoolMetadata implements DataSourcePoolMetadataProvider {
  private final GovernedPools pools;
  private final Supplier<Stream<DataSourcePoolMetadataProvider>> providers;

  PoolMetadata(GovernedPools pools, Supplier<Stream<DataSourcePoolMetadataProvider>> providers) {
    this.pools = pools;
    this.providers = providers;
  }

  @Override
  public @Nullable DataSourcePoolMetadata getDataSourcePoolMetadata(DataSource dataSource) {
    GovernedDataSource wrapper = PoolWrapping.wrapperBelow(dataSource);
    GovernedPool governed = wrapper == null ? null : pools.find(wrapper);
    if (governed == null) {
      return null;
    }
    DataSourcePoolMetadata real =
        new CompositeDataSourcePoolMetadataProvider(providers.get().toList())
            .getDataSourcePoolMetadata(governed.pool());
    return real == null ? null : new WithoutQuery(real);
  }

  /** A health check's query could be queued. Without one it asks {@code isValid}, which is not. */
  private record WithoutQuery(DataSourcePoolMetadata real) implements DataSourcePoolMetadata {
    @Override
    public @Nullable String getValidationQuery() {
      return null;
    }

    @Override
    public @Nullable Float getUsage() {
      return real.getUsage();
    }

    @Override
    public @Nullable Integer getActive() {
      return real.getActive();
    }

    @Override
    public @Nullable Integer getIdle() {
      return real.getIdle();
    }

    @Override
    public @Nullable Integer getMax() {
      return real.getMax();
    }

    @Override
    public @Nullable Integer getMin() {
      return real.getMin();
    }

    @Override
    public @Nullable Boolean getDefaultAutoCommit() {
      return real.getDefaultAutoCommit();
    }
  }
}
