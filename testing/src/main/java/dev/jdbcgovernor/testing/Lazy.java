package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Starts something once. A failure is remembered, so that each later test reports it at once. */
final class Lazy<T> {
  interface Starter<T> {
    T start() throws IOException;
  }

  private final Starter<T> starter;
  private @Nullable T started;
  private @Nullable RuntimeException failure;

  Lazy(Starter<T> starter) {
    this.starter = starter;
  }

  synchronized T get() {
    if (failure != null) {
      throw failure;
    }
    if (started == null) {
      try {
        started = starter.start();
      } catch (IOException e) {
        failure = new UncheckedIOException(e);
        throw failure;
      }
    }
    return started;
  }
}
