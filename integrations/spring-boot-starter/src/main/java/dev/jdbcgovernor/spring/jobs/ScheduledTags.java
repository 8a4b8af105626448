package dev.jdbcgovernor.spring.jobs;

import static dev.jdbcgovernor.spring.jobs.GovernorJobsAutoConfiguration.JOB;

import dev.jdbcgovernor.Governor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.Method;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.scheduling.support.ScheduledTaskObservationContext;

/** Tags each run of a {@code @Scheduled} method with its class and name. */
final class ScheduledTags implements SchedulingConfigurer {
  @Override
  public void configureTasks(ScheduledTaskRegistrar registrar) {
    ObservationRegistry registry = registrar.getObservationRegistry();
    if (registry == null || registry.isNoop()) {
      registry = ObservationRegistry.create();
      registrar.setObservationRegistry(registry);
    }
    registry.observationConfig().observationHandler(new Handler());
  }

  private static final class Handler
      implements ObservationHandler<ScheduledTaskObservationContext> {
    @Override
    public boolean supportsContext(Observation.Context context) {
      return context instanceof ScheduledTaskObservationContext run && !isReactive(run.getMethod());
    }

    @Override
    public void onStart(ScheduledTaskObservationContext run) {
      String job = run.getTargetClass().getSimpleName() + "." + run.getMethod().getName();
      run.put(Governor.Scope.class, Governor.tag(JOB, job));
    }

    @Override
    public void onStop(ScheduledTaskObservationContext run) {
      run.<Governor.Scope>getRequired(Governor.Scope.class).close();
    }

    /** Such a run goes on after the scheduler's thread has turned to other work. */
    private static boolean isReactive(Method method) {
      return KotlinDetector.isSuspendingFunction(method)
          || ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType()) != null;
    }
  }
}
