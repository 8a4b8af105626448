package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.rules.FairBy;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A connection whose state, and whose database's answers, a test sets. */
class FakeClient implements QueueClient, WaiterLocks, PermitRequest {
  private static final AtomicLong DIGESTS = new AtomicLong();
  String key = "";

  /** Null makes it a scope. */
  String digest = "digest " + DIGESTS.incrementAndGet();

  boolean inTransaction;
  boolean connected = true;
  boolean threadWaiting;
  boolean holdsSlot;
  boolean mayHoldLock;
  boolean conflicts;
  Blockage answer = Blockage.NOT_BLOCKED;
  int questions;
  Runnable whileAsking = () -> {};
  private final PoolUsage pool;
  private Permit blockedHolder;

  FakeClient() {
    this(null);
  }

  FakeClient(PoolUsage pool) {
    this.pool = pool;
  }

  @Override
  public PoolUsage pool() {
    return pool;
  }

  /** A permit of a thread of its own, which therefore borrows from no other as "itself". */
  Permit permit(AdmissionQueue queue) {
    Permit permit = new Permit(queue, this, this);
    permit.thread = new Thread(() -> {});
    permit.withoutConnection = !connected;
    return permit;
  }

  @Override
  public String classifier() {
    return "scans";
  }

  @Override
  public String digest() {
    return digest;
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
    whileAsking.run();
    return Collections.nCopies(holders.size(), answer);
  }

  @Override
  public boolean conflictsWith(Permit holder) {
    return conflicts;
  }

  @Override
  public Permit knownBlockedHolder() {
    return blockedHolder;
  }

  @Override
  public void rememberBlockedHolder(Permit holder) {
    blockedHolder = holder;
  }

  @Override
  public void close() {}
}
