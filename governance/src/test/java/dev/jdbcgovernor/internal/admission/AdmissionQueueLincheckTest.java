package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.testing.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Every interleaving of the queue's operations must match a plain model, run one at a time. */
@Param(name = "permit", gen = IntGen.class, conf = "0:3")
@Param(name = "limit", gen = IntGen.class, conf = "0:2")
public class AdmissionQueueLincheckTest {
  private static final int LINE = 2;

  private final AdmissionQueue queue = new AdmissionQueue("q", limitOf(1), () -> 0);
  private final Permit[] permits = new Permit[4];

  public AdmissionQueueLincheckTest() {
    Arrays.setAll(permits, i -> new FakeClient().permit(queue));
  }

  private static Limits limitOf(int maxConcurrency) {
    return new Limits(maxConcurrency, LINE, Limits.NONE, false);
  }

  @Operation
  public String enter(@Param(name = "permit") int permit) {
    try {
      return queue.enter(permits[permit]) ? "ADMITTED" : "WAITING";
    } catch (Refusal refusal) {
      return refusal.reason().name();
    }
  }

  @Operation
  public void release(@Param(name = "permit") int permit) {
    permits[permit].release();
  }

  @Operation
  public boolean timeOut(@Param(name = "permit") int permit) {
    return queue.refuse(permits[permit], Refusal.Reason.QUEUE_TIMEOUT, 1);
  }

  @Operation
  public boolean lend(@Param(name = "permit") int holder, @Param(name = "permit") int waiter) {
    return queue.compute(state -> state.lend(permits[holder], permits[waiter], LoanReason.LOCK));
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

  /** A refusal's message has numbers. Lincheck takes the JVM's first such format for a hang. */
  @BeforeAll
  static void loadLocaleData() {
    var unused = "%,d".formatted(1);
  }

  @Test
  void isLinearizable() {
    new ModelCheckingOptions()
        .sequentialSpecification(Model.class)
        .threads(3)
        .actorsPerThread(2)
        .actorsBefore(4)
        .actorsAfter(4)
        .iterations(Matrix.size(2, 20))
        .invocationsPerIteration(60)
        .check(AdmissionQueueLincheckTest.class);
  }

  /** A slot is the list of the permits that share it. */
  public static final class Model {
    private final List<List<Integer>> slots = new ArrayList<>();
    private final List<Integer> line = new ArrayList<>();
    private final Set<Integer> used = new HashSet<>();
    private final Map<Integer, String> refusals = new HashMap<>();
    private int limit = 1;

    public String enter(int permit) {
      if (!used.add(permit)) {
        return refusals.getOrDefault(permit, "CANCELLED");
      }
      if (slots.size() >= limit && line.size() >= LINE) {
        refusals.put(permit, "QUEUE_FULL");
        return "QUEUE_FULL";
      }
      line.add(permit);
      admit();
      return line.contains(permit) ? "WAITING" : "ADMITTED";
    }

    public void release(int permit) {
      used.add(permit);
      if (leave(permit)) {
        refusals.put(permit, "CANCELLED");
      }
      slots.forEach(slot -> slot.removeAll(List.of(permit)));
      slots.removeIf(List::isEmpty);
      admit();
    }

    /** A permit that has not entered yet is refused in advance. */
    public boolean timeOut(int permit) {
      boolean refused = used.add(permit) || leave(permit);
      if (refused) {
        refusals.put(permit, "QUEUE_TIMEOUT");
      }
      return refused;
    }

    private boolean leave(int permit) {
      return line.removeAll(List.of(permit));
    }

    public boolean lend(int holder, int waiter) {
      for (List<Integer> slot : slots) {
        if (slot.get(slot.size() - 1) == holder && (used.add(waiter) || leave(waiter))) {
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
      return slots.stream().mapToInt(List::size).sum() + "/" + line.size();
    }

    private void admit() {
      while (slots.size() < limit && !line.isEmpty()) {
        slots.add(new ArrayList<>(List.of(line.remove(0))));
      }
    }
  }
}
