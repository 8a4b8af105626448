package dev.jdbcgovernor.transparency;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Matrix;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Turns a {@link Scenario} into one test for each engine, way in and rule set. */
final class ScenarioExtension implements TestTemplateInvocationContextProvider {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    Scenario scenario = context.getRequiredTestMethod().getAnnotation(Scenario.class);
    // The class's store closes the databases when the class is done.
    ExtensionContext.Store store =
        context
            .getParent()
            .orElseThrow()
            .getStore(ExtensionContext.Namespace.create(ScenarioExtension.class));
    List<TestTemplateInvocationContext> comparisons = new ArrayList<>();
    Engine[] on =
        scenario.on().length == 0
            ? EnumSet.complementOf(EnumSet.of(Engine.MYSQL)).toArray(Engine[]::new)
            : scenario.on();
    for (Engine engine : Matrix.engines(on, scenario.except())) {
      Bench bench = store.computeIfAbsent(engine, Bench::new, Bench.class);
      for (WayIn way : WayIn.values()) {
        for (Rules rules : Rules.values()) {
          if (rules.appliesTo(engine)) {
            comparisons.add(new Comparison(bench, way, rules, scenario.isolated()));
          }
        }
      }
    }
    return comparisons.stream();
  }

  private record Comparison(Bench bench, WayIn way, Rules rules, boolean isolated)
      implements TestTemplateInvocationContext, ParameterResolver, InvocationInterceptor {
    @Override
    public String getDisplayName(int invocationIndex) {
      return toString();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Run.class;
    }

    /** JUnit's own invocation is skipped: each side calls the method with its own run. */
    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return null;
    }

    @Override
    public void interceptTestTemplateMethod(
        Invocation<Void> invocation,
        ReflectiveInvocationContext<Method> call,
        ExtensionContext context)
        throws Exception {
      invocation.skip();
      Method method = call.getExecutable();
      Object target = context.getRequiredTestInstance();
      bench.open();

      List<String> bare = on("bare", () -> bench.bare(method, target, way, isolated));
      List<String> governed =
          on("governed", () -> bench.governed(method, target, way, rules, isolated));

      assertThat(bare).as("what the scenario noted").isNotEmpty();
      assertThat(governed)
          .as("%s: governed (actual) against bare (expected)", this)
          .containsExactlyElementsOf(bare);
    }

    private List<String> on(String side, Run.Call<List<String>> play) {
      try {
        return play.call();
      } catch (Exception e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        throw new AssertionError("%s: the %s run failed: %s".formatted(this, side, cause), cause);
      }
    }

    @Override
    public String toString() {
      return "%s, %s, rules %s".formatted(bench.engine(), way, rules);
    }
  }
}
