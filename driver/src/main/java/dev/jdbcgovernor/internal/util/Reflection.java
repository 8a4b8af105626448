package dev.jdbcgovernor.internal.util;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reaches pools and drivers that the governor is not compiled against, and builds proxies. */
public final class Reflection {
  private static final Object[] NO_ARGUMENTS = {};

  private static final ClassValue<Map<String, Method>> GETTERS =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
          Map<String, Method> getters = new HashMap<>();
          for (Method method : type.getMethods()) {
            if (method.getParameterCount() == 0) {
              // An anonymous subclass may override a public getter. This also spares each call a
              // check.
              method.trySetAccessible();
              getters.put(method.getName(), method);
            }
          }
          return getters;
        }
      };

  /** By interface, of which there are a few. Finding the class costs more than the proxy. */
  private static final Map<Class<?>, Constructor<?>> PROXIES = new ConcurrentHashMap<>();

  private Reflection() {}

  /** What a proxy does with the methods of its interfaces. */
  @FunctionalInterface
  public interface Handler extends InvocationHandler {
    @Nullable Object handle(Method method, @Nullable Object[] arguments) throws SQLException;

    @Override
    default @Nullable Object invoke(
        Object proxy, Method method, @Nullable Object @Nullable [] arguments) throws SQLException {
      @Nullable Object[] given = arguments == null ? NO_ARGUMENTS : arguments;
      if (method.getDeclaringClass() != Object.class) {
        return handle(method, given);
      }
      return switch (method.getName()) {
        case "equals" -> proxy == given[0];
        case "hashCode" -> System.identityHashCode(proxy);
        default -> describe(proxy, method);
      };
    }

    /** The proxy's {@code toString}. */
    default @Nullable Object describe(Object proxy, Method toString) throws SQLException {
      return proxy.getClass().getInterfaces()[0].getSimpleName()
          + "@"
          + System.identityHashCode(proxy);
    }
  }

  /** A proxy that equals only itself, and shows nothing of its target in {@code toString}. */
  public static <T> T proxy(Class<T> type, Handler handler) {
    try {
      return type.cast(
          PROXIES.computeIfAbsent(type, Reflection::proxyConstructor).newInstance(handler));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Could not make a proxy of " + type, e);
    }
  }

  /**
   * As {@link #proxy}, for one that stands for a driver's object. Its handler gets {@code toString}
   * too.
   */
  public static <T> T forwardingProxy(Class<T> type, Handler handler) {
    return proxy(
        type,
        new Handler() {
          @Override
          public @Nullable Object handle(Method method, @Nullable Object[] arguments)
              throws SQLException {
            return handler.handle(method, arguments);
          }

          @Override
          public @Nullable Object describe(Object proxy, Method toString) throws SQLException {
            return handler.handle(toString, NO_ARGUMENTS);
          }
        });
  }

  /** A public method that the type is known to have. */
  public static Method method(Class<?> type, String name, Class<?>... parameters) {
    try {
      return type.getMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw new LinkageError(name, e);
    }
  }

  private static Constructor<?> proxyConstructor(Class<?> type) {
    Object first =
        Proxy.newProxyInstance(
            Reflection.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> null);
    Constructor<?> constructor = first.getClass().getConstructors()[0];
    // It is public; this only spares each call the check.
    constructor.trySetAccessible();
    return constructor;
  }

  /** Calls a JDBC method, and throws what it throws. */
  public static @Nullable Object invoke(Object target, Method method, @Nullable Object[] arguments)
      throws SQLException {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof SQLException cause) {
        throw cause;
      }
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw new SQLException(e.getCause());
    } catch (IllegalAccessException e) {
      throw new LinkageError(method + " is not public", e);
    }
  }

  /** The result of a public method without parameters, or null if it cannot be had. */
  public static @Nullable Object property(@Nullable Object target, String getter) {
    return target == null ? null : call(getter(target.getClass(), getter), target);
  }

  /** The value of a field of any visibility, or null if it cannot be had. */
  public static @Nullable Object field(@Nullable Object target, String name) {
    for (Class<?> type = target == null ? null : target.getClass();
        type != null;
        type = type.getSuperclass()) {
      try {
        Field field = type.getDeclaredField(name);
        return field.trySetAccessible() ? field.get(target) : null;
      } catch (ReflectiveOperationException notInThisClass) {
        // A superclass may have it.
      }
    }
    return null;
  }

  static @Nullable Method getter(Class<?> type, String name) {
    return GETTERS.get(type).get(name);
  }

  static @Nullable Object call(@Nullable Method method, Object target) {
    try {
      return method == null ? null : method.invoke(target, NO_ARGUMENTS);
    } catch (ReflectiveOperationException e) {
      return null;
    }
  }

  /** The named class if the wrapper can be unwrapped to it, else null. */
  public static @Nullable Class<?> wrappedType(Wrapper wrapper, String className) {
    List<ClassLoader> loaders = new ArrayList<>(visibleLoaders());
    loaders.add(wrapper.getClass().getClassLoader());
    for (ClassLoader loader : loaders) {
      try {
        Class<?> type = Class.forName(className, false, loader);
        if (wrapper.isWrapperFor(type)) {
          return type;
        }
      } catch (ClassNotFoundException | SQLException notThisOne) {
        // The next loader may know it.
      }
    }
    return null;
  }

  /** The application's class loader, then ours. */
  public static List<ClassLoader> visibleLoaders() {
    return Stream.of(
            Thread.currentThread().getContextClassLoader(), Reflection.class.getClassLoader())
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }
}
