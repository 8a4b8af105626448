package dev.jdbcgovernor.internal.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.lang.System.Logger.Level;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BiConsumer;

/** Runs tasks that may block, in order, on a thread that exists only while there are some. */
final class SerialThread implements AutoCloseable {
  /** Past this many, tasks are dropped. */
  private static final int MAX_BACKLOG = 10_000;

  private final String name;
  private final BiConsumer<Level, String> log;
  private final ThreadPoolExecutor thread;

  SerialThread(String name, BiConsumer<Level, String> log) {
    this.name = "jdbc-governor-fleet-" + name;
    this.log = log;
    this.thread =
        new ThreadPoolExecutor(
            0,
            1,
            5,
            SECONDS,
            new LinkedBlockingQueue<>(MAX_BACKLOG),
            new DefaultThreadFactory(this.name, /* daemon= */ true),
            new ThreadPoolExecutor.DiscardPolicy());
  }

  void execute(Runnable task) {
    thread.execute(
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            log.accept(Level.WARNING, "A task of " + name + " failed: " + e.getClass().getName());
          }
        });
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
