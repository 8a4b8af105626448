package dev.jdbcgovernor.internal.queue;

import dev.jdbcgovernor.internal.rules.FairBy;
import java.util.Collections;
import java.util.List;

/** A connection whose state, and whose database's answers, a test sets. */
final class FakeClient extends Client implements Holdings, Request {
  String key = "";
  boolean inTransaction;
  boolean connected = true;
  boolean threadWaiting;
  boolean holdsSlot;
  boolean mayHoldLock;
  boolean conflicts;
  Blockage answer = Blockage.NOT_BLOCKED;
  int questions;
  private Ticket victim;

  FakeClient() {
    this(null);
  }

  FakeClient(PoolShare pool) {
    super(pool);
  }

  /** A ticket of a thread of its own, which therefore borrows from no other as "itself". */
  Ticket ticket(QueryQueue queue) {
    Ticket ticket = new Ticket(queue, this, this);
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
  public Holdings beginWait(QueryQueue queue) {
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
  public List<Blockage> ask(List<Ticket> holders) {
    questions++;
    return Collections.nCopies(holders.size(), answer);
  }

  @Override
  public boolean conflictsWith(Ticket holder) {
    return conflicts;
  }

  @Override
  public Ticket knownVictim() {
    return victim;
  }

  @Override
  public void rememberVictim(Ticket holder) {
    victim = holder;
  }

  @Override
  public void close() {}
}
