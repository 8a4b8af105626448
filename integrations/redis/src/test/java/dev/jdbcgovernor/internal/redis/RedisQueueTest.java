package dev.jdbcgovernor.internal.redis;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.fleet.FleetAddress;
import dev.jdbcgovernor.internal.fleet.LoanRequest;
import dev.jdbcgovernor.internal.fleet.SharedQueue;
import dev.jdbcgovernor.internal.fleet.SharedQueue.Quota;
import dev.jdbcgovernor.testing.Poll;
import dev.jdbcgovernor.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The scripts, step by step. */
class RedisQueueTest {
  private static final Quota ONE = new Quota(1, -1, -1);

  private final RedisServer redis = RedisServer.shared();
  private final String prefix = "t" + UUID.randomUUID();
  private final List<Member> members = new ArrayList<>();

  @AfterEach
  void nothingOutlastsTheMembers() throws Exception {
    members.forEach(member -> member.fleet.close());
    assertThat(redis.call("KEYS", prefix + "*").lines())
        .allMatch(key -> key.endsWith(":roll") || key.endsWith(":state"));
  }

  @Test
  void slotsGoInOrderOfArrivalAcrossMembers() throws Exception {
    Member a = new Member(ONE);
    Member b = new Member(ONE);
    a.ask(1, "granted");
    b.ask(2, "queued");
    a.ask(3, "queued");
    b.ask(4, "queued");

    a.queue.drop(1);
    b.receives("granted 2");
    b.queue.drop(2);
    a.receives("granted 3");
    a.queue.drop(3);
    b.receives("granted 4");
  }

  @Test
  void theLineIsFullForAll() throws Exception {
    Quota quota = new Quota(1, 1, -1);
    Member a = new Member(quota);
    Member b = new Member(quota);
    a.ask(1, "granted");
    a.ask(2, "queued");
    b.ask(3, "refused");

    a.queue.drop(2);
    a.settle();
    b.ask(4, "queued");
  }

  @Test
  void transactionsPassTheOldestWaiterFourTimes() throws Exception {
    Member a = new Member(ONE);
    Member b = new Member(ONE);
    b.ask(10, "granted");
    a.ask(1, "queued");
    for (int claim = 11; claim <= 15; claim++) {
      b.queue.ask(claim, true);
      b.receives("queued " + claim);
    }

    for (int claim = 10; claim < 14; claim++) {
      b.queue.drop(claim);
      b.receives("granted " + (claim + 1));
    }
    b.queue.drop(14);
    a.receives("granted 1");
  }

  @Test
  void aWaiterKeepsItsSeniorityOverARestart() throws Exception {
    Member a = new Member(ONE);
    Member b = new Member(ONE);
    a.ask(1, "granted");
    a.ask(2, "queued");
    b.queue.enqueue(3, false, SECONDS.toNanos(1000));
    b.settle();

    a.queue.drop(1);
    b.receives("granted 3");
  }

  @Test
  void aMemberWhoseQueueIsPausedHoldsUpNoOther() throws Exception {
    Member paused = new Member(new Quota(0, -1, -1));
    Member open = new Member(ONE);
    paused.ask(1, "queued");
    open.ask(2, "granted");
    open.ask(3, "queued");

    open.queue.drop(2);
    open.receives("granted 3");
  }

  @Test
  void theRateIsSharedAndWakesTheLine() throws Exception {
    Member a = new Member(new Quota(-1, -1, 0.001));
    Member b = new Member(new Quota(-1, -1, 0.001));
    a.ask(1, "granted");
    b.ask(2, "queued");
    a.queue.refund();
    b.receives("granted 2");

    Member quick = new Member(new Quota(-1, -1, 10));
    for (int claim = 3; claim <= 5; claim++) {
      quick.queue.enqueue(claim, false, 0);
    }
    quick.receives("granted 3");
    quick.receives("granted 4");
    quick.receives("granted 5");
  }

  @Test
  void aLoanTakesNoSlotAndComesBack() throws Exception {
    Quota two = new Quota(2, -1, -1);
    Member a = new Member(two);
    Member b = new Member(two);
    a.ask(1, "granted");
    a.ask(2, "granted");
    b.ask(3, "queued");
    b.ask(4, "queued");
    LoanRequest request =
        new LoanRequest(
            7,
            false,
            true,
            "0123abcd",
            List.of(new LoanRequest.Locker("db 1,é", 42, Set.of("", "a b"))));

    b.queue.requestLoan(4, request);
    assertThat(a.loanRequests.poll(30, SECONDS)).isEqualTo(Map.of(b.queue.nameOf(4), request));
    a.queue.lend(1, b.queue.nameOf(4), "LOCK");
    b.receives("borrowed 4 LOCK");
    a.queue.lend(2, b.queue.nameOf(4), "LOCK");
    a.receives("unlent 2");

    a.queue.drop(2);
    b.receives("granted 3");
    b.queue.drop(4);
    a.receives("returned 1");
  }

  @Test
  void aChainOfLoansKeepsItsSlotUntilTheLastHasEnded() throws Exception {
    Member a = new Member(ONE);
    Member b = new Member(ONE);
    Member c = new Member(ONE);
    a.ask(1, "granted");
    b.ask(2, "queued");
    c.ask(3, "queued");
    a.queue.lend(1, SharedQueue.NEXT, "IDLE");
    b.receives("borrowed 2 IDLE");
    b.queue.lend(2, SharedQueue.NEXT, "IDLE");
    c.receives("borrowed 3 IDLE");

    b.queue.drop(2);
    b.settle();
    a.fleet.close();
    b.ask(4, "queued");
    assertThat(a.events).isEmpty();
    c.receives("granted 3");

    c.queue.drop(3);
    b.receives("granted 4");
  }

  private final class Member implements SharedQueue.Owner {
    final RedisFleet fleet = new RedisFleet(new FleetAddress(redis.uri(), prefix), (l, m) -> {});
    final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    final BlockingQueue<Map<String, LoanRequest>> loanRequests = new LinkedBlockingQueue<>();
    final BlockingQueue<Long> counts = new LinkedBlockingQueue<>();
    RedisQueue queue;

    Member(Quota quota) throws Exception {
      members.add(this);
      fleet.share("Main", "a queue", this);
      fleet.start(Duration.ofSeconds(30));
      Poll.holds(() -> assertThat(fleet.isJoined()).isTrue());
      queue.restart(quota);
    }

    void ask(long claim, String answer) throws Exception {
      queue.ask(claim, false);
      receives(answer + " " + claim);
    }

    void receives(String expected) throws Exception {
      assertThat(events.poll(30, SECONDS)).isEqualTo(expected);
    }

    /** Returns once Redis has carried out the steps so far. */
    void settle() throws Exception {
      counts.clear();
      queue.refresh();
      assertThat(counts.poll(30, SECONDS)).isNotNull();
    }

    @Override
    public void joined(SharedQueue shared) {}

    @Override
    public void fellBack(SharedQueue shared, int sharers) {
      queue = (RedisQueue) shared;
    }

    @Override
    public void granted(long claim) {
      events.add("granted " + claim);
    }

    @Override
    public void borrowed(long claim, String kind) {
      events.add("borrowed " + claim + " " + kind);
    }

    @Override
    public void queued(long claim) {
      events.add("queued " + claim);
    }

    @Override
    public void refused(long claim) {
      events.add("refused " + claim);
    }

    @Override
    public void returned(long claim, boolean used) {
      events.add((used ? "returned " : "unlent ") + claim);
    }

    @Override
    public void counted(int running, int waiting, long moves) {
      counts.add(moves);
    }

    @Override
    public void considerLoanRequests(Map<String, LoanRequest> requests) {
      loanRequests.add(requests);
    }

    @Override
    public boolean hasWaitingClaims() {
      return false;
    }
  }
}
