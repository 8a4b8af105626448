package dev.jdbcgovernor.support;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.Matrix;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test that takes a {@link Stage}. It runs by each way in on each engine that the {@link Matrix}
 * chooses, and fails if it ends with a slot held or a waiter left.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(StageExtension.class)
public @interface Staged {
  /** Empty means all. */
  Engine[] on() default {};

  Engine[] except() default {};

  WayIn[] by() default {WayIn.PREFIX, WayIn.WRAPPED_POOL};
}
