package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.internal.admission.WaiterLocks.Blockage;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Plays random statements, cursors, scopes and lock waits against one queue. At most twice the
 * limit may be at work, besides holders that lent while they were blocked and are still in that
 * call.
 */
class LoanBoundTest extends QueueFixture {
  private static final int THREADS = 8;

  private static final class Job extends FakeClient {
    Permit permit;
    SlotWaiter waiter;

    /** The thread that has it now. */
    Thread thread;

    boolean inCall;
    boolean blocked;
    boolean lentInThisCall;

    @Override
    public List<Blockage> ask(List<Permit> holders) {
      return holders.stream()
          .map(holder -> ((Job) holder.client).blocked ? Blockage.BY_OTHERS : Blockage.NOT_BLOCKED)
          .toList();
    }

    boolean occupiesThread() {
      return inCall || waits(permit);
    }
  }

  private final List<Job> jobs = new ArrayList<>();
  private final List<Thread> threads =
      Stream.generate(() -> new Thread(() -> {})).limit(THREADS).toList();
  private Random random;

  @ParameterizedTest
  @CsvSource({"1, 1", "1, 2", "2, 3", "2, 4", "3, 5"})
  void neverMoreAtWorkThanTheBound(int limit, long seed) throws Refusal {
    limit(limit);
    random = new Random(seed);
    long mostAtWork = 0;
    for (int step = 0; step < 20_000; step++) {
      act();
      for (Job job : jobs) {
        job.lentInThisCall |= job.blocked && job.permit.borrower != null;
      }
      long atWork =
          jobs.stream()
              .filter(job -> runs(job.permit) && job.inCall && !job.blocked && !job.lentInThisCall)
              .count();
      List<Job> running = jobs.stream().filter(job -> runs(job.permit)).toList();
      assertThat(atWork).as("at work at step %d", step).isLessThanOrEqualTo(2L * limit);
      assertThat(running.stream().filter(job -> job.digest == null).count())
          .isLessThanOrEqualTo(limit);
      assertThat(queue.status().running()).isEqualTo(running.size());
      assertThat(queue.status().peak()).isGreaterThanOrEqualTo(running.size());
      mostAtWork = Math.max(mostAtWork, atWork);
    }
    assertThat(mostAtWork).as("the run made use of loans").isGreaterThan(limit);
    assertThat(queue.status().loans())
        .containsKeys(LoanReason.SELF, LoanReason.IDLE, LoanReason.LOCK);
  }

  private void act() throws Refusal {
    Thread thread = threads.get(random.nextInt(THREADS));
    boolean threadIsFree =
        jobs.stream().noneMatch(job -> job.thread == thread && job.occupiesThread());
    Job job = jobs.isEmpty() ? null : jobs.get(random.nextInt(jobs.size()));
    int choice = random.nextInt(20);
    if (choice < 3 && threadIsFree && jobs.size() < 12) {
      arrive(thread);
    } else if (choice < 6 || job == null) {
      advanceMs(random.nextInt(3) == 0 ? 6000 : 150);
      jobs.stream().filter(each -> waits(each.permit)).forEach(each -> each.waiter.check());
    } else if (runs(job.permit) && job.inCall) {
      goOnInCall(job, choice);
    } else if (runs(job.permit) && choice == 19) {
      end(job);
    } else if (runs(job.permit)
        && choice < 12
        && threadIsFree
        && (job.digest != null || job.thread == thread)) {
      beginCall(job, thread);
    }
  }

  private void arrive(Thread thread) throws Refusal {
    Job job = new Job();
    boolean inScope =
        jobs.stream().anyMatch(other -> other.digest == null && other.thread == thread);
    job.digest = random.nextInt(4) == 0 && !inScope ? null : "digest " + random.nextInt(3);
    job.thread = thread;
    job.inCall = job.digest != null;
    jobs.add(job);
    Permit permit = new Permit(queue, job, job);
    if (!job.inCall) {
      permit.markIdle();
    }
    queueUp(job, permit);
  }

  private void queueUp(Job job, Permit permit) throws Refusal {
    permit.thread = job.thread;
    job.permit = enter(permit);
    job.waiter = waitOf(permit);
  }

  private void beginCall(Job job, Thread thread) throws Refusal {
    job.thread = thread;
    job.inCall = true;
    Permit own = queue.compute(state -> state.changeThread(job.permit, thread));
    if (own != null) {
      queueUp(job, own);
    } else {
      job.permit.markWorking();
      job.permit.thread = thread;
    }
  }

  private void goOnInCall(Job job, int choice) {
    if (choice < 10) {
      job.blocked = !job.blocked;
    } else if (!job.blocked && choice < 15) {
      job.inCall = false;
      job.lentInThisCall = false;
      job.permit.markIdle();
    } else if (!job.blocked && choice < 17) {
      end(job);
    }
  }

  private void end(Job job) {
    jobs.remove(job);
    job.permit.release();
  }
}
