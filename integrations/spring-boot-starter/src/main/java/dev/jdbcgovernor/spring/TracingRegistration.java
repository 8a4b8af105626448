package dev.jdbcgovernor.spring;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.GovernorTracing;
import io.opentelemetry.api.OpenTelemetry;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.DisposableBean;

/**
 * Sends the governor's spans to the {@code OpenTelemetry} bean, which Boot does not make global.
 */
final class TracingRegistration implements DisposableBean {
  private final Governor.@Nullable Scope inUse;

  TracingRegistration(BeanFactory beans) {
    OpenTelemetry bean = beans.getBeanProvider(OpenTelemetry.class).getIfUnique();
    this.inUse = bean == null ? null : GovernorTracing.use(bean);
  }

  @Override
  public void destroy() {
    if (inUse != null) {
      inUse.close();
    }
  }
}
