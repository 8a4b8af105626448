/**
 * A small shop whose orders and reports share one pool. Its rules are in {@code application.yml};
 * the code knows of the governor only in {@link dev.jdbcgovernor.shop.Shop#importOrders} and {@link
 * dev.jdbcgovernor.shop.Refusals}.
 */
@NullMarked
package dev.jdbcgovernor.shop;

import org.jspecify.annotations.NullMarked;
