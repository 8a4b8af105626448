package dev.jdbcgovernor.internal.admission;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jdbcgovernor.testing.Matrix;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Test;

/**
 * In no interleaving do the fast path and the lock together pass the limit, or leave a waiter
 * behind.
 */
class FastPathLincheckTest {
  @Test
  void theOneSlotIsNeitherSharedNorLost() {
    Lincheck.runConcurrentTest(Matrix.size(100, 600), FastPathLincheckTest::race);
  }

  private static void race() {
    AdmissionQueue queue =
        new AdmissionQueue("q", new Limits(1, Limits.NONE, Limits.NONE, false), () -> 0);
    Permit first = new FakeClient().permit(queue);
    queue.tryAcquire(first);
    first.release();
    Permit waiter = new FakeClient().permit(queue);
    AtomicInteger atWork = new AtomicInteger();
    AtomicInteger overlaps = new AtomicInteger();
    FakeClient client = new FakeClient();
    Runnable newcomer =
        () -> {
          Permit permit = new Permit(queue, client, client);
          if (queue.tryAcquire(permit)) {
            if (atWork.incrementAndGet() > 1 || waiter.state == Permit.State.HOLDING) {
              overlaps.incrementAndGet();
            }
            atWork.decrementAndGet();
            permit.release();
          }
        };
    List<Thread> threads = List.of(new Thread(newcomer), new Thread(newcomer));
    threads.forEach(Thread::start);
    try {
      queue.enter(waiter);
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (Refusal | InterruptedException e) {
      throw new AssertionError(e);
    }
    // Lincheck calls equals on what it sees, which AssertJ forbids.
    assertEquals(
        List.of(0, 1, Permit.State.HOLDING),
        List.of(overlaps.get(), queue.status().running(), waiter.state));
  }
}
