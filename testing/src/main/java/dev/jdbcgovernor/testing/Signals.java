package dev.jdbcgovernor.testing;

import java.io.IOException;

/** Sends the signals that {@link Process} has no method for. */
final class Signals {
  private Signals() {}

  static void send(String signal, Process process) throws IOException {
    Process kill =
        new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", signal, "" + process.pid()).start();
    if (kill.onExit().join().exitValue() != 0) {
      throw new IOException("Could not send " + signal + " to process " + process.pid());
    }
  }
}
