/**
 * What the starter does for a servlet application: it names each request's route, counts the
 * request threads, and answers a refusal with status 503. Start at {@link
 * dev.jdbcgovernor.spring.web.GovernorWebAutoConfiguration}.
 */
@NullMarked
package dev.jdbcgovernor.spring.web;

import org.jspecify.annotations.NullMarked;
