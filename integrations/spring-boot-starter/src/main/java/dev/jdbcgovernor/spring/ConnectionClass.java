package dev.jdbcgovernor.spring;

import dev.jdbcgovernor.GovernedDataSource;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.cglib.proxy.Callback;
import org.springframework.cglib.proxy.CallbackFilter;
import org.springframework.cglib.proxy.Enhancer;
import org.springframework.cglib.proxy.Factory;
import org.springframework.cglib.proxy.MethodInterceptor;
import org.springframework.cglib.proxy.MethodProxy;
import org.springframework.cglib.proxy.NoOp;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Gives a governed connection the class that its pool's {@code getConnection()} declares. Druid
 * declares a class of its own. JDBC's methods go to the governed connection, and the other methods
 * of that class go to the pool's connection.
 */
final class ConnectionClass {
  private static final SpringObjenesis OBJENESIS = new SpringObjenesis();

  /** Picks the first callback for what the application can call, and leaves the rest alone. */
  private static final CallbackFilter PUBLIC_METHODS =
      method ->
          Modifier.isPublic(method.getModifiers())
                  && !ReflectionUtils.isEqualsMethod(method)
                  && !ReflectionUtils.isHashCodeMethod(method)
              ? 0
              : 1;

  private final GovernedDataSource wrapper;
  private final @Nullable Class<?> subclass;
  private final Map<Method, Optional<Method>> inJdbc = new ConcurrentHashMap<>();

  private ConnectionClass(GovernedDataSource wrapper, @Nullable Class<?> subclass) {
    this.wrapper = wrapper;
    this.subclass = subclass;
  }

  static ConnectionClass of(DataSource pool, GovernedDataSource wrapper) {
    Class<?> declared =
        ClassUtils.getMethod(pool.getClass(), "getConnection", new Class<?>[0]).getReturnType();
    if (declared == Connection.class || Modifier.isFinal(declared.getModifiers())) {
      return new ConnectionClass(wrapper, null);
    }
    // Spring's ProxyFactory would do this work again for each connection.
    Enhancer enhancer = new Enhancer();
    enhancer.setSuperclass(declared);
    enhancer.setCallbackTypes(new Class<?>[] {MethodInterceptor.class, NoOp.class});
    enhancer.setCallbackFilter(PUBLIC_METHODS);
    return new ConnectionClass(wrapper, enhancer.createClass());
  }

  /** Undoes {@link #cast}. */
  static Connection governedOf(Connection connection) {
    return connection instanceof Factory proxy && proxy.getCallback(0) instanceof Forwarder to
        ? to.governed
        : connection;
  }

  Connection cast(Connection governed) {
    if (subclass == null) {
      return governed;
    }
    Factory proxy = (Factory) OBJENESIS.newInstance(subclass);
    proxy.setCallbacks(new Callback[] {new Forwarder(governed), NoOp.INSTANCE});
    return (Connection) proxy;
  }

  private static Optional<Method> findInJdbc(Method method) {
    return Optional.ofNullable(
        ClassUtils.getMethodIfAvailable(
            Connection.class, method.getName(), method.getParameterTypes()));
  }

  private final class Forwarder implements MethodInterceptor {
    private final Connection governed;

    Forwarder(Connection governed) {
      this.governed = governed;
    }

    @Override
    public @Nullable Object intercept(
        Object proxy, Method method, Object[] arguments, MethodProxy unused) throws Throwable {
      Optional<Method> ofJdbc = inJdbc.computeIfAbsent(method, ConnectionClass::findInJdbc);
      return AopUtils.invokeJoinpointUsingReflection(
          ofJdbc.isPresent() ? governed : wrapper.pooledConnectionOf(governed),
          ofJdbc.orElse(method),
          arguments);
    }
  }
}
