package dev.jdbcgovernor.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/**
 * Marks tests that depend on the server's version: its catalog, ANALYZE, locks and views. They run
 * again on other versions of PostgreSQL, and on MySQL if they name it.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("server-versions")
public @interface ServerVersions {}
