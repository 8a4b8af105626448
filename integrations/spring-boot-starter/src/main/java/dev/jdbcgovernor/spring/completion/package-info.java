/**
 * The shapes from which IDEs complete the keys below a name in {@code application.yml}. No code
 * uses them: {@code META-INF/spring-configuration-metadata.json} names them as types.
 */
@NullMarked
package dev.jdbcgovernor.spring.completion;

import org.jspecify.annotations.NullMarked;
