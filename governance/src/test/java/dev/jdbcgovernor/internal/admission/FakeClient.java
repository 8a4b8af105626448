package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.rules.FairBy;
import java.util.Collections;
import java.util.List;

/** A connection whose state, and whose database's answers, a test sets. */
final class FakeClient extends QueueClient implements WaiterLocks, PermitRequest {
  String key = "";
  boolean inTransaction;
  boolean connected = true;
  boolean threadWaiting;
  boolean holdsSlot;
  boolean mayHoldLock;
  boolean conflicts;
  Blockage answer = Blockage.NOT_BLOCKED;
  int questions;
  private Permit victim;

  FakeClient() {
    this(null);
  }

  FakeClient(PoolUsage pool) {
    super(pool);
  }

  /** A ticket of a thread of its own, which therefore borrows from no other as "itself". */
  Permit ticket(AdmissionQueue queue) {
    Permit ticket = new Permit(queue, this, this);
    ticket.thread = new Thread(() -> {});
    return ticket;
  }

  @Override
  public String classifier() {
    return "scans";
  }

  @Override
  public String fairKey(FairBy fairBy) {
    return key;
  }

  @Override
  public boolean inTransaction() {
    return inTransaction;
  }

  @Override
  public boolean holdsConnection() {
    return connected;
  }

  @Override
  public boolean threadIsWaiting() {
    return threadWaiting;
  }

  @Override
  public WaiterLocks beginWait(AdmissionQueue queue) {
    return this;
  }

  @Override
  public boolean holdsSlot() {
    return holdsSlot;
  }

  @Override
  public boolean mayHoldLock() {
    return mayHoldLock;
  }

  @Override
  public List<Blockage> ask(List<Permit> holders) {
    questions++;
    return Collections.nCopies(holders.size(), answer);
  }

  @Override
  public boolean conflictsWith(Permit holder) {
    return conflicts;
  }

  @Override
  public Permit knownVictim() {
    return victim;
  }

  @Override
  public void rememberVictim(Permit holder) {
    victim = holder;
  }

  @Override
  public void close() {}
}
