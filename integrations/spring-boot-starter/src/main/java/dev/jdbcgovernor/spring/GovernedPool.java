package dev.jdbcgovernor.spring;

import dev.jdbcgovernor.GovernedDataSource;
import java.sql.Connection;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/**
 * A pool and its wrapper. The application gets a proxy of the pool's own class, whose connections
 * come from the wrapper and whose other methods are the pool's.
 */
final class GovernedPool implements MethodInterceptor {
  private final DataSource pool;
  private final GovernedDataSource wrapper;
  private final DataSource proxy;
  private final Runnable onClose;
  private final ConnectionClass connections;

  GovernedPool(DataSource pool, GovernedDataSource wrapper, Runnable onClose) {
    this.pool = pool;
    this.wrapper = wrapper;
    this.onClose = onClose;
    this.connections = ConnectionClass.of(pool, wrapper);
    this.proxy = (DataSource) Proxies.of(pool, this);
  }

  DataSource pool() {
    return pool;
  }

  GovernedDataSource wrapper() {
    return wrapper;
  }

  DataSource proxy() {
    return proxy;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation call) throws Throwable {
    Object[] arguments = call.getArguments();
    String method = call.getMethod().getName();
    if (method.equals("getConnection") && arguments.length == 0) {
      return connections.cast(wrapper.getConnection());
    }
    if (method.equals("getConnection") && arguments.length == 2) {
      return wrapper.getConnection((String) arguments[0], (String) arguments[1]);
    }
    if (arguments.length == 1 && arguments[0] == GovernedDataSource.class) {
      return method.equals("isWrapperFor")
          ? true
          : method.equals("unwrap") ? wrapper : call.proceed();
    }
    // A pool ignores a connection that is not its own, as when it is told to evict one.
    if (arguments.length > 0 && arguments[0] instanceof Connection connection) {
      arguments[0] = wrapper.pooledConnectionOf(ConnectionClass.governedOf(connection));
    }
    if (method.equals("close")) {
      onClose.run();
    }
    return call.proceed();
  }
}
