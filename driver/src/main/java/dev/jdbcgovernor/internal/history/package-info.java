/** What has run: a bounded log of notable statements, and totals for each digest. */
@NullMarked
package dev.jdbcgovernor.internal.history;

import org.jspecify.annotations.NullMarked;
