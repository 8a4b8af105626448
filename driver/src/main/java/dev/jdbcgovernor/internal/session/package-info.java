/**
 * The way a statement goes: start at {@link dev.jdbcgovernor.internal.session.Execution}. A {@link
 * dev.jdbcgovernor.internal.session.Session} is a connection as the application holds it; a {@link
 * dev.jdbcgovernor.internal.session.Backend} is the real one, which in a pool serves many sessions.
 */
@NullMarked
package dev.jdbcgovernor.internal.session;

import org.jspecify.annotations.NullMarked;
