package dev.jdbcgovernor.internal.execution;

import dev.jdbcgovernor.internal.sql.Control;
import dev.jdbcgovernor.internal.vendor.SessionContext;
import java.util.function.UnaryOperator;

/**
 * Follows a session's settings through SET, SET LOCAL and the end of transactions. Its {@link
 * Transaction} guards it.
 */
public final class ContextTracker {

  /**
   * @param afterCommit without what SET LOCAL did
   */
  record State(SessionContext current, SessionContext afterCommit) {
    State(SessionContext both) {
      this(both, both);
    }
  }

  private final SessionContext initial;
  private SessionContext afterRollback;
  private State state;
  private boolean distrusted;

  /** The server was asked inside this transaction, so what it said may have been local. */
  private boolean askedInTransaction;

  ContextTracker(SessionContext initial) {
    this.initial = initial;
    this.afterRollback = initial;
    this.state = new State(initial);
  }

  public SessionContext current() {
    return state.current();
  }

  State state() {
    return state;
  }

  public boolean isDistrusted() {
    return distrusted;
  }

  public void distrust() {
    distrusted = true;
  }

  /** Takes the server's word, except for temporary tables and views, of which it was not asked. */
  void correct(SessionContext reported, boolean inTransaction) {
    distrusted = false;
    askedInTransaction = inTransaction;
    change(context -> reported.withObjectsOf(context), inTransaction);
  }

  void assign(Control.Assign assign, boolean undoable) {
    if (assign.local()) {
      changeUntilCommit(context -> context.after(assign, initial));
    } else {
      change(context -> context.after(assign, initial), undoable);
    }
  }

  void changeUntilCommit(UnaryOperator<SessionContext> change) {
    state = new State(change.apply(state.current()), state.afterCommit());
  }

  void change(UnaryOperator<SessionContext> change, boolean undoable) {
    state = new State(change.apply(state.current()), change.apply(state.afterCommit()));
    if (!undoable) {
      afterRollback = change.apply(afterRollback);
    }
  }

  void rollBackTo(State savepoint) {
    state = savepoint;
    distrusted |= askedInTransaction;
  }

  void endTransaction(boolean committed) {
    SessionContext result = (committed ? state.afterCommit() : afterRollback).afterTransaction();
    afterRollback = result;
    if (!state.current().equals(result) || !state.afterCommit().equals(result)) {
      state = new State(result);
    }
    distrusted |= askedInTransaction;
    askedInTransaction = false;
  }
}
