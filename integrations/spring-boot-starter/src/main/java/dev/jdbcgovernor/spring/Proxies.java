package dev.jdbcgovernor.spring;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.util.ClassUtils;

/** Proxies for beans, which can be injected wherever the bean could. */
final class Proxies {
  private Proxies() {}

  /** A subclass of the target's class, or where there can be none, its interfaces. */
  static Object of(Object target, MethodInterceptor interceptor) {
    ProxyFactory factory = new ProxyFactory(target);
    factory.setProxyTargetClass(canSubclass(target));
    factory.addAdvice(interceptor);
    // A pool that the server's JNDI supplies has a loader that does not see Spring.
    return factory.getProxy(ClassUtils.getDefaultClassLoader());
  }

  /** A final method would run on the proxy's own fields, which are empty. */
  static boolean canSubclass(Object target) {
    int modifiers = target.getClass().getModifiers();
    return !Modifier.isFinal(modifiers)
        && !Modifier.isPrivate(modifiers)
        && Arrays.stream(target.getClass().getMethods())
            .noneMatch(
                method ->
                    method.getName().equals("getConnection")
                        && Modifier.isFinal(method.getModifiers()));
  }

  static boolean hasInterceptor(Object bean, Class<? extends MethodInterceptor> type) {
    return bean instanceof Advised proxy
        && Arrays.stream(proxy.getAdvisors())
            .anyMatch(advisor -> type.isInstance(advisor.getAdvice()));
  }
}
