package dev.jdbcgovernor.internal.rules.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** A file that no other store writes until this is closed, and that is replaced in one step. */
final class LockedFile implements AutoCloseable {
  private final Path path;
  private final Path real;
  private final WriteLock lock;

  private LockedFile(Path path, Path real, WriteLock lock) {
    this.path = path;
    this.real = real;
    this.lock = lock;
  }

  /**
   * Locks the file that a path leads to, through any symbolic links.
   *
   * @throws IOException if the file cannot be written
   */
  static LockedFile lock(Path path, Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    Path real = path.toRealPath();
    if (!FileAccess.isWritable(real)) {
      throw new IOException("the file " + real + " is read-only");
    }
    if (!FileAccess.isWritable(folderOf(real))) {
      throw new IOException("the folder " + folderOf(real) + " is read-only");
    }
    return new LockedFile(
        path, real, WriteLock.acquire(hiddenSibling(real, ".lock"), real, timeout));
  }

  /**
   * Replaces the content, so that a reader or a crash finds either all the old or all the new.
   *
   * @param isUnchanged asked at the last moment, since a text editor does not take our lock
   * @return false, with nothing replaced, if the file has changed or the path now leads elsewhere
   */
  boolean replace(byte[] content, BooleanSupplier isUnchanged) throws IOException {
    // Under the lock one name is enough, so killed writers cannot pile up files.
    Path temporary = hiddenSibling(real, ".tmp");
    Files.deleteIfExists(temporary);
    try {
      write(temporary, content);
      if (!path.toRealPath().equals(real) || !isUnchanged.getAsBoolean()) {
        return false;
      }
      Files.move(temporary, real, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    syncFolder();
    return true;
  }

  @Override
  public void close() {
    lock.close();
  }

  private void write(Path temporary, byte[] content) throws IOException {
    try (FileChannel channel = FileChannel.open(temporary, CREATE_NEW, WRITE)) {
      FileAccess.copy(real, temporary);
      ByteBuffer remaining = ByteBuffer.wrap(content);
      while (remaining.hasRemaining()) {
        channel.write(remaining);
      }
      channel.force(true);
    }
  }

  /** Makes the rename outlast a power cut. */
  private void syncFolder() {
    try (FileChannel folder = FileChannel.open(folderOf(real), READ)) {
      folder.force(true);
    } catch (IOException ignored) {
      // Windows cannot open a folder. Either way the file is replaced by now.
    }
  }

  private static Path folderOf(Path real) {
    return requireNonNull(real.getParent());
  }

  private static Path hiddenSibling(Path real, String suffix) {
    return real.resolveSibling("." + real.getFileName() + suffix);
  }
}
