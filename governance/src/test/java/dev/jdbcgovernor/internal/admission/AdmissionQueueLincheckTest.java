package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.testing.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Test;

/** Every interleaving of the queue's operations must match a plain model, run one at a time. */
@Param(name = "ticket", gen = IntGen.class, conf = "0:3")
@Param(name = "limit", gen = IntGen.class, conf = "0:2")
public class AdmissionQueueLincheckTest {
  private static final int LINE = 2;

  private final AdmissionQueue queue = new AdmissionQueue("q", limitOf(1), () -> 0);
  private final Permit[] tickets = new Permit[4];

  public AdmissionQueueLincheckTest() {
    Arrays.setAll(tickets, i -> new FakeClient().ticket(queue));
  }

  private static Limits limitOf(int maxConcurrency) {
    return new Limits(maxConcurrency, LINE, Limits.NONE, false);
  }

  @Operation
  public String enter(@Param(name = "ticket") int ticket) {
    try {
      return queue.enter(tickets[ticket]).name();
    } catch (Refusal refusal) {
      return refusal.reason().name();
    }
  }

  @Operation
  public void release(@Param(name = "ticket") int ticket) {
    tickets[ticket].release();
  }

  @Operation
  public boolean timeOut(@Param(name = "ticket") int ticket) {
    return queue.refuse(tickets[ticket], Refusal.Reason.QUEUE_TIMEOUT, 1);
  }

  @Operation
  public boolean lend(@Param(name = "ticket") int holder, @Param(name = "ticket") int waiter) {
    return queue.lend(tickets[holder], tickets[waiter], LoanReason.LOCK);
  }

  @Operation
  public void setLimit(@Param(name = "limit") int limit) {
    queue.setLimits(limitOf(limit));
  }

  @Operation
  public String counts() {
    QueueStatus status = queue.status();
    return status.running() + "/" + status.waiting();
  }

  @Test
  void isLinearizable() {
    new ModelCheckingOptions()
        .sequentialSpecification(Model.class)
        .threads(3)
        .actorsPerThread(2)
        .actorsBefore(4)
        .actorsAfter(4)
        .iterations(Matrix.size(4, 20))
        .invocationsPerIteration(60)
        .check(AdmissionQueueLincheckTest.class);
  }

  /** A slot is the list of the tickets that share it. */
  public static final class Model {
    private final List<List<Integer>> slots = new ArrayList<>();
    private final List<Integer> line = new ArrayList<>();
    private final Set<Integer> used = new HashSet<>();
    private int limit = 1;

    public String enter(int ticket) {
      if (!used.add(ticket)) {
        return "CANCELLED";
      }
      if (slots.size() >= limit && line.size() >= LINE) {
        return "QUEUE_FULL";
      }
      line.add(ticket);
      admit();
      return line.contains(ticket) ? "WAITING" : "ADMITTED";
    }

    public void release(int ticket) {
      used.add(ticket);
      timeOut(ticket);
      slots.forEach(slot -> slot.removeAll(List.of(ticket)));
      slots.removeIf(List::isEmpty);
      admit();
    }

    public boolean timeOut(int ticket) {
      return line.removeAll(List.of(ticket));
    }

    public boolean lend(int holder, int waiter) {
      for (List<Integer> slot : slots) {
        if (slot.get(slot.size() - 1) == holder && timeOut(waiter)) {
          return slot.add(waiter);
        }
      }
      return false;
    }

    public void setLimit(int newLimit) {
      limit = newLimit;
      admit();
    }

    public String counts() {
      return slots.size() + "/" + line.size();
    }

    private void admit() {
      while (slots.size() < limit && !line.isEmpty()) {
        slots.add(new ArrayList<>(List.of(line.remove(0))));
      }
    }
  }
}
