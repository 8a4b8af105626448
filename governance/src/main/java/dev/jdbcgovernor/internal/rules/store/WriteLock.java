package dev.jdbcgovernor.internal.rules.store;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Excludes all other writers, in any JVM or class loader. The system frees it if its holder dies.
 *
 * <p>A POSIX lock belongs to the process, which loses it on closing <em>any</em> channel to the
 * file. So only one thread of a JVM may have the file open at all. That thread is chosen through a
 * system property: unlike a static field, it is shared with copies of this class in other loaders.
 */
final class WriteLock implements AutoCloseable {
  private static final int MAX_PAUSE_MS = 10;

  private interface Attempt {
    boolean succeeds() throws IOException;
  }

  private final String claim;
  private final FileChannel channel;

  private WriteLock(String claim, FileChannel channel) {
    this.claim = claim;
    this.channel = channel;
  }

  /**
   * Takes the lock on a file, which is created if need be and must never be deleted.
   *
   * @param guarded the file whose writers must be able to take the lock
   */
  static WriteLock acquire(Path file, Path guarded, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    long deadline = System.nanoTime() + timeout.toNanos();
    String claim = "dev.jdbcgovernor.writing:" + file;
    retry(() -> System.getProperties().putIfAbsent(claim, "true") == null, deadline);
    FileChannel channel = null;
    try {
      createIfMissing(file, guarded);
      FileChannel opened = FileChannel.open(file, WRITE, NOFOLLOW_LINKS);
      channel = opened;
      retry(() -> opened.tryLock() != null, deadline);
      return new WriteLock(claim, opened);
    } catch (Throwable e) {
      release(claim, channel);
      throw e;
    }
  }

  @Override
  public void close() {
    release(claim, channel);
  }

  private static void createIfMissing(Path file, Path guarded) throws IOException {
    try {
      FileAccess.copy(guarded, Files.createFile(file));
    } catch (FileAlreadyExistsException expected) {
      // From an earlier write.
    }
  }

  private static void release(String claim, @Nullable FileChannel channel) {
    try {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException ignored) {
      // Nothing was written to it, and the lock goes with the descriptor whatever close reports.
    } finally {
      System.clearProperty(claim);
    }
  }

  private static void retry(Attempt attempt, long deadline)
      throws IOException, InterruptedException, TimeoutException {
    while (!attempt.succeeds()) {
      if (System.nanoTime() - deadline >= 0) {
        throw new TimeoutException();
      }
      Thread.sleep(ThreadLocalRandom.current().nextInt(1, MAX_PAUSE_MS));
    }
  }
}
