package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.plan.Plan;
import dev.jdbcgovernor.internal.rules.Classifiers;
import dev.jdbcgovernor.internal.rules.Match;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * What one session has as a borrower from a wrapped pool: its place at the pool gate, its queue,
 * and the means to take its connection away. With the URL prefix it stays empty.
 */
public final class BorrowState {
  private final Session session;

  /** Its latest way through a pool gate, or null if its pool has none. */
  private volatile @Nullable Borrow borrow;

  /** That of its latest statement. Other threads may read an old one. */
  private @Nullable Plan latestPlan;

  /**
   * The best match of the borrow and its statements so far. It is null in a migration. Other
   * threads may read an old one.
   */
  private @Nullable Match match = Classifiers.FALLBACK;

  /** The slot that it holds under {@code slot_per: connection}. */
  private volatile @Nullable QueueScope slot;

  private @Nullable Revoker revoker;
  private volatile @Nullable String whyRevoked;

  BorrowState(Session session) {
    this.session = session;
  }

  /** Call it once the connection of that borrow is attached. */
  public void setBorrow(@Nullable Borrow admitted) {
    if (admitted != null) {
      admitted.served(session);
      borrow = admitted;
    }
  }

  /**
   * Tells the pool gate of a statement. The first one shows what kind of work the borrow is, and
   * may have to give a reserved connection back and wait for another.
   *
   * @return false if the session has given its connection back
   */
  boolean passPoolGate(Plan plan) {
    Borrow present = borrow;
    if (present == null) {
      return true;
    }
    latestPlan = plan;
    Match best = match;
    if (!plan.isUnder(session.dataSource().warehouse())) {
      match = null;
    } else if (best == null || plan.classified().rank() < best.rank()) {
      match = plan.classified();
    }
    return !present.countStatement()
        || present.startWith(
            plan.facts().digest(), present.isProvisional() && session.canGiveBackConnection())
        || !session.giveBackConnection();
  }

  /** Whether the pool gate may yet ask for the connection back. */
  public boolean isProvisional() {
    Borrow present = borrow;
    return present != null && present.isProvisional();
  }

  /** Notes the borrow's queue. The session frees the slot when it ends. */
  public void setQueue(Match ofBorrow, @Nullable QueueScope held) {
    match = ofBorrow;
    slot = held;
    if (held != null) {
      held.connected(borrow);
    }
    if (session.isClosed()) {
      releaseSlot();
    }
  }

  public void releaseSlot() {
    QueueScope held = slot;
    if (held != null) {
      slot = null;
      held.close();
    }
  }

  public void setRevoker(Revoker how) {
    revoker = how;
  }

  /** Takes the connection away, and says whether there was one. Any thread may call it. */
  public boolean revoke(String why) {
    return revoker != null && revoker.revoke(why);
  }

  /** From now on no statement starts, and every failure is reported with this message. */
  public void markRevoked(String why) {
    whyRevoked = why;
  }

  /** Returns what the application is to see of a driver's error. */
  public SQLException explain(SQLException failure) {
    String why = whyRevoked;
    return why == null || why.equals(failure.getMessage())
        ? failure
        : Refusals.revoked(why, failure);
  }

  public @Nullable String whyRevoked() {
    return whyRevoked;
  }

  public @Nullable QueueScope slot() {
    return slot;
  }

  @Nullable Borrow borrow() {
    return borrow;
  }

  @Nullable Plan latestPlan() {
    return latestPlan;
  }

  @Nullable Match match() {
    return match;
  }
}
