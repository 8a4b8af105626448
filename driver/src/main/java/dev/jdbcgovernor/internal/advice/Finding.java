package dev.jdbcgovernor.internal.advice;

import dev.jdbcgovernor.AdviceSnapshot;

/**
 * A piece of advice with its rank.
 *
 * @param valueMs the measured time that it concerns, or 0 where none was measured
 */
record Finding(double valueMs, AdviceSnapshot advice) {
  Finding(double valueMs, String kind, String subject, String evidence, String action) {
    this(valueMs, new AdviceSnapshot(kind, subject, evidence, action));
  }
}
