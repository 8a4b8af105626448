/**
 * The experiment behind the page's button: a flood of reports, with no protection, with no rule,
 * and with a rule. No part of the shop needs it. Start at {@link
 * dev.jdbcgovernor.shop.flood.Flood}.
 */
@NullMarked
package dev.jdbcgovernor.shop.flood;

import org.jspecify.annotations.NullMarked;
