package dev.jdbcgovernor.internal.admission;

/** Why a holder that was not at work let another statement use its slot. */
public enum LoanReason {
  /** The borrower is the holder's own thread or connection. */
  SELF,
  /** The holder was waiting for a pooled connection, and the borrower has one. */
  POOL,
  /** The holder was blocked by a lock. */
  LOCK,
  /** The holder made no driver call for a long time, or its thread waits in another queue. */
  IDLE,
  /** The database could not be asked, and nothing had moved for a long time. */
  LAST_RESORT
}
