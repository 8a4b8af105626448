package dev.jdbcgovernor.support;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Matrix;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** Runs {@link Staged} tests. They share one database for each engine, until a test fails on it. */
final class StageExtension implements TestTemplateInvocationContextProvider {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(StageExtension.class);

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    Staged staged = context.getRequiredTestMethod().getAnnotation(Staged.class);
    return Matrix.engines(staged.on(), staged.except()).stream()
        .flatMap(engine -> Stream.of(staged.by()).map(way -> new Invocation(engine, way)));
  }

  private record Invocation(Engine engine, WayIn way) implements TestTemplateInvocationContext {
    @Override
    public String getDisplayName(int index) {
      return engine + " " + way;
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(new Stagehand(engine, way));
    }
  }

  private static final class Stagehand extends TypeBasedParameterResolver<Stage>
      implements AfterEachCallback {
    private final Engine engine;
    private final WayIn way;
    private Stage stage;

    Stagehand(Engine engine, WayIn way) {
      this.engine = engine;
      this.way = way;
    }

    @Override
    public Stage resolveParameter(ParameterContext parameter, ExtensionContext context) {
      Shop shop = shops(context).computeIfAbsent(engine, Shop::new, Shop.class);
      stage = new Stage(shop, way);
      return stage;
    }

    @Override
    public void afterEach(ExtensionContext context) throws SQLException {
      if (stage == null) {
        return;
      }
      boolean passed = false;
      try {
        if (context.getExecutionException().isEmpty()) {
          stage.assertIdle();
          passed = true;
        }
      } finally {
        stage.close();
        if (!passed) {
          shops(context).remove(engine, Shop.class).close();
        }
      }
    }

    private static ExtensionContext.Store shops(ExtensionContext context) {
      return context.getRoot().getStore(NAMESPACE);
    }
  }
}
