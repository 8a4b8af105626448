package dev.jdbcgovernor;

/**
 * One change of the rules, by a command, in the file or from the fleet.
 *
 * @param epochMs when it came into force in this JVM
 * @param summary what has changed, from which values to which
 */
public record RulesChangeSnapshot(long epochMs, String summary) {}
