package dev.jdbcgovernor.demo;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Listens to the governor's {@link System.Logger}, which by default is java.util.logging. */
final class GovernorLog extends Handler implements AutoCloseable {
  private final Logger logger = Logger.getLogger("dev.jdbcgovernor");
  private final BlockingQueue<String> lines = new LinkedBlockingQueue<>();

  GovernorLog() {
    logger.addHandler(this);
  }

  String awaitLineStartingWith(String start, Duration patience)
      throws InterruptedException, DemoException {
    long deadline = System.nanoTime() + patience.toNanos();
    List<String> others = new ArrayList<>();
    String line;
    while ((line = lines.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) != null) {
      if (line.startsWith(start)) {
        return line;
      }
      others.add(line);
    }
    throw new DemoException(
        "The governor logged no \"%s\" within %d s, only: %s"
            .formatted(start, patience.toSeconds(), others));
  }

  @Override
  public void publish(LogRecord entry) {
    lines.add(entry.getMessage());
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
  }
}
