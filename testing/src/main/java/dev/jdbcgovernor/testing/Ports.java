package dev.jdbcgovernor.testing;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Reserves loopback ports until the JVM ends.
 *
 * <p>A server's port is unbound before the server starts and while a test restarts it, and other
 * test JVMs run at the same time. So each JVM locks the byte at the port's offset in a shared file.
 * The ports are below the range from which operating systems choose one by themselves.
 */
public final class Ports {
  private static final int FIRST = 20_000;
  private static final int LAST = 32_000;
  private static final Path LOCK_FILE =
      Path.of(
          System.getProperty("java.io.tmpdir"),
          "jdbc-governor-ports-" + System.getProperty("user.name") + ".lock");
  private static final Lazy<FileChannel> LOCKS =
      new Lazy<>(() -> FileChannel.open(LOCK_FILE, CREATE, WRITE));

  private static int next = FIRST;

  private Ports() {}

  public static synchronized int reserve() throws IOException {
    while (next <= LAST) {
      int port = next++;
      if (LOCKS.get().tryLock(port, 1, false) != null && isUnbound(port)) {
        return port;
      }
    }
    throw new IOException("No port from " + FIRST + " to " + LAST + " is free");
  }

  private static boolean isUnbound(int port) throws IOException {
    try {
      new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
      return true;
    } catch (BindException inUse) {
      return false;
    }
  }
}
