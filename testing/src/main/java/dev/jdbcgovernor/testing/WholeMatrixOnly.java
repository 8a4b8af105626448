package dev.jdbcgovernor.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIf;

/**
 * A long test that runs only with {@code CI=true}. A quicker test must cover the same behaviour of
 * the governor.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@EnabledIf(
    value = "dev.jdbcgovernor.testing.Matrix#isWhole",
    disabledReason = "It runs only with CI=true")
public @interface WholeMatrixOnly {}
