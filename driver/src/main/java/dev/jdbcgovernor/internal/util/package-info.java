/** Small tools that know nothing of governing. */
@NullMarked
package dev.jdbcgovernor.internal.util;

import org.jspecify.annotations.NullMarked;
