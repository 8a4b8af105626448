package dev.jdbcgovernor.internal.admission;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ServerThreadsTest {
  private final AtomicLong clock = new AtomicLong();
  private final ServerThreads threads = new ServerThreads(() -> 10, clock::get);
  private final List<String> refused = new ArrayList<>();

  @Test
  void theNewestWaiterOfTheCallerWithTheMostIsRefused() throws Exception {
    threads.enter().run();
    waitOnNewThreads("reports", 6, 1000);
    waitOnNewThreads("exports", 3, 1000);
    assertThat(refused).isEmpty();

    waitOnNewThreads("imports", 2, 1000);

    assertThat(refused).containsExactly("reports 6", "reports 5");
  }

  @Test
  void aFewVerySlowWaitersAreRefusedBeforeManyThatAreALittleSlow() throws Exception {
    threads.enter().run();
    waitOnNewThreads("reports", 2, 1000);

    waitOnNewThreads("lookups", 8, 80);

    assertThat(refused).containsExactly("reports 2");
  }

  @Test
  void nobodyIsRefusedUnlessQuickRequestsHaveComeLately() throws Exception {
    threads.enter().run();
    clock.addAndGet(TimeUnit.SECONDS.toNanos(61));
    Runnable slow = threads.enter();
    clock.addAndGet(TimeUnit.SECONDS.toNanos(1));
    slow.run();

    waitOnNewThreads("reports", 10, 1000);

    assertThat(refused).isEmpty();
  }

  @Test
  void waitersWhoseLineMovesQuicklyAreNotRefused() throws Exception {
    threads.enter().run();
    waitOnNewThreads("lookups", 9, 0);

    waitOnNewThreads("reports", 1, 1000);
    waitOnNewThreads("more lookups", 1, 0);

    assertThat(refused).containsExactly("reports 1");
  }

  private void waitOnNewThreads(String caller, int count, long slowness) throws Exception {
    for (int i = 1; i <= count; i++) {
      String name = caller + " " + i;
      ServerThreads.Waiter waiter =
          new ServerThreads.Waiter() {
            @Override
            public String caller() {
              return caller;
            }

            @Override
            public long slowness() {
              return slowness;
            }

            @Override
            public boolean refuse() {
              return refused.add(name);
            }
          };
      Thread thread =
          new Thread(
              () -> {
                threads.enter();
                ServerThreads.beginWait(waiter).protectThreads();
              });
      thread.start();
      thread.join();
    }
  }
}
