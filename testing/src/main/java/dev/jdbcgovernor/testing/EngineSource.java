package dev.jdbcgovernor.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.AnnotationBasedArgumentsProvider;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Gives a parameterized test each {@link Engine} that the {@link Matrix} chooses. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ArgumentsSource(EngineSource.Provider.class)
public @interface EngineSource {
  /** The engines that the test applies to. Empty means all but MySQL and the limited ones. */
  Engine[] value() default {};

  /** For JUnit to call. */
  final class Provider extends AnnotationBasedArgumentsProvider<EngineSource> {
    @Override
    protected Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context, EngineSource source) {
      return Matrix.engines(source.value()).stream().map(Arguments::of);
    }
  }
}
