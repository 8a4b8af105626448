package dev.jdbcgovernor;

/**
 * One change that the measurements suggest. The governor never applies it.
 *
 * @param kind {@code rule}, {@code index}, {@code statistics} or {@code setting}
 * @param subject the caller, digest or table that it is about
 * @param evidence what was measured, in whole sentences
 * @param action YAML to paste or SQL to run, often of several lines. Its comments say where.
 */
public record AdviceSnapshot(String kind, String subject, String evidence, String action) {}
