package dev.jdbcgovernor.spring.jobs;

import java.lang.reflect.Method;
import java.util.Objects;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Tags each run of a Spring Batch job with the job's name. It uses reflection, because the
 * listener's interface is in another package in Spring Batch 5 than in 6.
 */
final class BatchJobTags implements BeanPostProcessor, PriorityOrdered {
  static final String JOB_CLASS = "org.springframework.batch.core.job.AbstractJob";

  private final Class<?> jobClass = ClassUtils.resolveClassName(JOB_CLASS, null);
  private final Method register =
      Objects.requireNonNull(
          ReflectionUtils.findMethod(jobClass, "registerJobExecutionListener", (Class<?>[]) null));

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (jobClass.isInstance(bean)) {
      ReflectionUtils.invokeMethod(register, bean, listenerOf(bean));
    }
    return bean;
  }

  private Object listenerOf(Object job) {
    ThreadJob running = new ThreadJob();
    MethodInterceptor listener =
        call -> {
          switch (call.getMethod().getName()) {
            case "beforeJob" -> running.begin(new BeanWrapperImpl(job).getPropertyValue("name"));
            case "afterJob" -> running.end();
            default -> {
              return call.getMethod().invoke(running, call.getArguments());
            }
          }
          return null;
        };
    return new ProxyFactory(register.getParameterTypes()[0], listener).getProxy();
  }
}
