/**
 * The governor's own connections and threads. A query of ours on an application's connection could
 * fix its snapshot early or commit its work, so everything that can runs here.
 */
@NullMarked
package dev.jdbcgovernor.internal.database;

import org.jspecify.annotations.NullMarked;
