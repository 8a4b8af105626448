package dev.jdbcgovernor.transparency;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Matrix;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test that takes a {@link Run} and notes what it sees. It runs on the bare driver and through
 * the governor (each engine that the {@link Matrix} chooses, each way in, each of the {@link
 * Rules}), and passes if the notes are equal and no slot is left held. An exception that escapes
 * fails it, on either side. Only on a {@linkplain Engine#isLimited limited engine} may the driver
 * end a scenario early, and then it must do so on both sides with the same exception.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(ScenarioExtension.class)
@interface Scenario {
  /** The engines that have the feature. Empty means all. */
  Engine[] on() default {};

  Engine[] except() default {};

  /**
   * Whether the scenario gets a pool and a governor that no other uses: it needs cold caches, or
   * changes a session in a way that the pool does not undo.
   */
  boolean isolated() default false;
}
