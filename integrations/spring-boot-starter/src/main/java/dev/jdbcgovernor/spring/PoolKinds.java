package dev.jdbcgovernor.spring;

import java.lang.reflect.Method;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.AbstractDriverBasedDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Which DataSources are safe to wrap. Any other may choose its database by the calling thread. */
final class PoolKinds {
  private static final List<String> PACKAGES =
      List.of(
          "com.zaxxer.hikari.",
          "org.apache.tomcat.jdbc.pool.",
          "org.apache.tomcat.dbcp.",
          "org.apache.commons.dbcp2.",
          "com.alibaba.druid.pool.Druid",
          "com.mchange.v2.c3p0.",
          "oracle.ucp.",
          "org.vibur.dbcp.",
          "org.postgresql.ds.",
          "org.mariadb.jdbc.",
          "com.mysql.cj.jdbc.",
          "org.h2.jdbcx.");

  private PoolKinds() {}

  static boolean isKnown(DataSource dataSource) {
    if (dataSource instanceof AbstractDriverBasedDataSource) {
      return !(dataSource instanceof SingleConnectionDataSource);
    }
    for (Class<?> type = dataSource.getClass(); type != null; type = type.getSuperclass()) {
      if (PACKAGES.stream().anyMatch(type.getName()::startsWith)) {
        return true;
      }
    }
    return dataSource instanceof EmbeddedDatabase;
  }

  /** HikariCP, DBCP and Druid tell. */
  static boolean isClosed(DataSource pool) {
    Method isClosed = ClassUtils.getMethodIfAvailable(pool.getClass(), "isClosed");
    return isClosed != null && Boolean.TRUE.equals(ReflectionUtils.invokeMethod(isClosed, pool));
  }
}
