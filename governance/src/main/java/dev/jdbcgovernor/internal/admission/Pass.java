package dev.jdbcgovernor.internal.admission;

/**
 * A slot that was free, taken without a ticket. The queue counts its holder but does not know it,
 * so whoever is to wait first has it {@linkplain AdmissionQueue#list exchanged} for a ticket. All
 * holders share one object, and each must release it exactly once.
 */
public record Pass(AdmissionQueue queue) {
  public void release() {
    queue.leave();
  }
}
