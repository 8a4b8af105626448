package dev.jdbcgovernor.internal.util;

import org.jspecify.annotations.Nullable;

/**
 * What each thread has opened and not yet closed. Scopes may be closed in any order, twice, or by
 * another thread.
 */
public final class ScopeStack<T> {
  /** Only scopes that are never closed get this deep. */
  private static final int MAX_DEPTH = 1000;

  /** One open scope. */
  public final class Frame {
    private final T value;
    private @Nullable Frame outer;
    private volatile boolean closed;

    private Frame(T value, @Nullable Frame outer) {
      this.value = value;
      this.outer = outer;
    }

    public T value() {
      return value;
    }

    /** For the thread that opened it. */
    public @Nullable Frame outer() {
      outer = firstOpen(outer);
      return outer;
    }

    public void close() {
      closed = true;
      innermost();
    }
  }

  @SuppressWarnings("ThreadLocalUsage") // Each stack is itself a static field.
  private final ThreadLocal<@Nullable Frame> frames = new ThreadLocal<>();

  /**
   * An application that opens no scope skips the thread-local look-up. A thread sees its own write.
   */
  private boolean everUsed;

  public Frame open(T value) {
    everUsed = true;
    Frame top = innermost();
    int depth = 1;
    for (Frame frame = top; frame != null; frame = frame.outer()) {
      if (++depth > MAX_DEPTH) {
        throw new IllegalStateException(
            "This thread has " + MAX_DEPTH + " scopes open; close each with try-with-resources");
      }
    }
    Frame opened = new Frame(value, top);
    frames.set(opened);
    return opened;
  }

  public @Nullable Frame innermost() {
    Frame top = everUsed ? frames.get() : null;
    if (top != null && top.closed) {
      top = firstOpen(top);
      frames.set(top);
    }
    return top;
  }

  private @Nullable Frame firstOpen(@Nullable Frame from) {
    Frame frame = from;
    while (frame != null && frame.closed) {
      frame = frame.outer;
    }
    return frame;
  }
}
