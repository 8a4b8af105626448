/**
 * Connections and statements that do not exist yet. They record calls, answer what is known, and
 * replay the record on the real object, so that a statement can wait without holding a connection.
 * A call that cannot safely be put off makes the real object at once.
 */
@NullMarked
package dev.jdbcgovernor.internal.replay;

import org.jspecify.annotations.NullMarked;
