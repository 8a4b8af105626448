package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.admission.Borrow.State;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A gate with a clock that the test moves, and borrows that never park. */
final class GateFixture implements PoolGate.Pool {
  final AtomicLong clock = new AtomicLong();
  final List<String> log = new ArrayList<>();
  final List<Borrow> reclaimed = new ArrayList<>();
  final PoolGate gate;
  int searches;
  private final Caller unnamed = new Caller(null, false);
  private GateLimits limits;

  GateFixture(int size) {
    limits = GateLimits.of(size, OptionalInt.empty(), 30_000, false);
    gate = new PoolGate(this, clock::get, clock::get);
  }

  void setLimits(GateLimits newLimits) {
    limits = newLimits;
    gate.refresh();
  }

  void pass(long millis) {
    clock.addAndGet(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  /** A borrow of a thread that has no other. */
  Borrow arrive(String caller) {
    return arrive(caller, null);
  }

  /** With a digest, it is a statement that has given its first connection back. */
  Borrow arrive(String caller, String digest) {
    Borrow borrow = newBorrowOfAnotherThread();
    borrow.digest = digest;
    gate.update(state -> state.enter(borrow, caller));
    return borrow;
  }

  /** Null if the gate asks for its caller. */
  Borrow arriveUnnamed() {
    return enterUnnamed(newBorrowOfAnotherThread());
  }

  Borrow arriveUnnamedOnThisThread() {
    return enterUnnamed(newBorrow());
  }

  private Borrow enterUnnamed(Borrow borrow) {
    return gate.compute(state -> state.enterUnnamed(borrow)) ? borrow : null;
  }

  Borrow arriveOnThisThread(String caller) {
    Borrow borrow = newBorrow();
    gate.update(state -> state.enter(borrow, caller));
    return borrow;
  }

  List<Borrow> flood(String caller, int threads) {
    return Stream.generate(() -> arrive(caller)).limit(threads).collect(Collectors.toList());
  }

  /** Borrows that each run one statement, and are returned after that time. */
  void history(String caller, String digest, int borrows, long millis) {
    for (int i = 0; i < borrows; i++) {
      Borrow borrow = arrive(caller);
      assertThat(holds(borrow) && borrow.startWith(digest, true)).isTrue();
      pass(millis);
      borrow.release();
    }
  }

  void regularLookups(String caller) {
    history(caller, "lookup", 3, 1);
  }

  static boolean holds(Borrow borrow) {
    return borrow.state == State.HOLDING;
  }

  static long holding(List<Borrow> borrows) {
    return borrows.stream().filter(GateFixture::holds).count();
  }

  private Borrow newBorrowOfAnotherThread() {
    return CompletableFuture.supplyAsync(this::newBorrow, work -> new Thread(work).start()).join();
  }

  private Borrow newBorrow() {
    return new Borrow(gate, unnamed.undivided, clock.get());
  }

  @Override
  public String name() {
    return "pool";
  }

  @Override
  public GateLimits limits() {
    return limits;
  }

  @Override
  public boolean takesTimeout() {
    return false;
  }

  @Override
  public boolean isRoute(String caller) {
    return caller.startsWith("/");
  }

  @Override
  public String findCaller() {
    searches++;
    return "found";
  }

  @Override
  public List<Borrow> endReclaimed(List<Borrow> holders) {
    return holders.stream().filter(reclaimed::contains).toList();
  }

  @Override
  public void log(String line) {
    log.add(line);
  }
}
