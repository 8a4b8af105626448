package dev.jdbcgovernor.internal.admission;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps waiters from taking all the request threads of one web server. Thread-safe.
 *
 * <p>Nobody is refused unless quick requests have come lately. Without them a refusal would gain
 * nothing, since the server itself queues the requests for which it has no thread.
 */
public final class ServerThreads {
  private static final long QUICK_REQUEST = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long LATELY = TimeUnit.SECONDS.toNanos(60);

  private static final ThreadLocal<@Nullable Request> CURRENT = new ThreadLocal<>();

  private static final Wait OUTSIDE_REQUEST =
      new Wait() {
        @Override
        public void protectThreads() {}

        @Override
        public void close() {}
      };

  /** A thread that waits at a pool gate or in a queue. */
  interface Waiter {
    String caller();

    /** How slow the work is behind which it waits, in nanoseconds. It is 0 for quick work. */
    long slowness();

    /** Ends its wait with a refusal, unless it has been admitted meanwhile. */
    boolean refuse();
  }

  /** A wait of the calling thread. */
  interface Wait extends AutoCloseable {
    /** Refuses waiters while too few threads are free. Call it with no lock held. */
    void protectThreads();

    @Override
    void close();
  }

  private final IntSupplier maxThreads;
  private final LongSupplier nanoClock;

  /** The requests under way, apart from those that were refused and are about to end. */
  private final AtomicInteger busy = new AtomicInteger();

  private volatile long lastQuickRequest;

  /** It is taken before the lock of a gate or a queue, never after. */
  private final ReentrantLock lock = new ReentrantLock();

  /** By caller, with the newest last. */
  @GuardedBy("lock")
  private final Map<String, Deque<RequestWait>> waits = new HashMap<>();

  public ServerThreads(IntSupplier maxThreads, LongSupplier nanoClock) {
    this.maxThreads = maxThreads;
    this.nanoClock = nanoClock;
    this.lastQuickRequest = nanoClock.getAsLong() - LATELY;
  }

  /** Notes that the calling thread serves a request, until it runs the result. */
  public Runnable enter() {
    // An inner dispatch runs on the thread of its request.
    if (CURRENT.get() != null) {
      return () -> {};
    }
    Request request = new Request();
    CURRENT.set(request);
    busy.incrementAndGet();
    return request::end;
  }

  static Wait beginWait(Waiter waiter) {
    Request request = CURRENT.get();
    return request == null ? OUTSIDE_REQUEST : request.beginWait(waiter);
  }

  private boolean hasTooFewThreads() {
    int max = maxThreads.getAsInt();
    return max > 1
        && busy.get() > max - Math.max(1, max / 10)
        && nanoClock.getAsLong() - lastQuickRequest < LATELY;
  }

  @GuardedBy("lock")
  private boolean refuseNewestOfHeaviestCaller() {
    RequestWait victim = null;
    double heaviest = 0;
    // On an overloaded machine quick callers look slow too, and may have the most waiters.
    for (Deque<RequestWait> line : waits.values()) {
      double weight = (double) line.size() * line.getLast().waiter.slowness();
      if (weight > heaviest) {
        heaviest = weight;
        victim = line.getLast();
      }
    }
    if (victim == null) {
      return false;
    }
    remove(victim);
    if (victim.waiter.refuse()) {
      victim.request.stopCounting();
    }
    return true;
  }

  @GuardedBy("lock")
  private void remove(RequestWait wait) {
    Deque<RequestWait> line = waits.get(wait.caller);
    if (line != null && line.remove(wait) && line.isEmpty()) {
      waits.remove(wait.caller);
    }
  }

  private final class Request {
    private final long start = nanoClock.getAsLong();
    private final AtomicBoolean counted = new AtomicBoolean(true);
    private long waited;

    Wait beginWait(Waiter waiter) {
      RequestWait wait = new RequestWait(this, waiter);
      lock.lock();
      try {
        waits.computeIfAbsent(wait.caller, caller -> new ArrayDeque<>()).addLast(wait);
      } finally {
        lock.unlock();
      }
      return wait;
    }

    boolean stopCounting() {
      boolean wasCounted = counted.getAndSet(false);
      if (wasCounted) {
        busy.decrementAndGet();
      }
      return wasCounted;
    }

    void end() {
      if (CURRENT.get() == this) {
        CURRENT.remove();
      }
      long now = nanoClock.getAsLong();
      if (stopCounting() && now - start - waited < QUICK_REQUEST) {
        lastQuickRequest = now;
      }
    }
  }

  private final class RequestWait implements Wait {
    private final Request request;
    private final Waiter waiter;
    private final String caller;
    private final long start = nanoClock.getAsLong();

    RequestWait(Request request, Waiter waiter) {
      this.request = request;
      this.waiter = waiter;
      this.caller = waiter.caller();
    }

    @Override
    public void protectThreads() {
      boolean refused = true;
      while (refused && hasTooFewThreads()) {
        lock.lock();
        try {
          refused = hasTooFewThreads() && refuseNewestOfHeaviestCaller();
        } finally {
          lock.unlock();
        }
      }
    }

    @Override
    public void close() {
      request.waited += nanoClock.getAsLong() - start;
      lock.lock();
      try {
        remove(this);
      } finally {
        lock.unlock();
      }
    }
  }
}
