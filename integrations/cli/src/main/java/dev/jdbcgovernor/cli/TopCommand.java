package dev.jdbcgovernor.cli;

import dev.jdbcgovernor.FleetOperator;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@SuppressWarnings("NullAway.Init") // Picocli sets it.
@Command(
    name = "top",
    description = "Shows a fleet's queues, members and oldest statements, until Ctrl-C.")
final class TopCommand implements Callable<Integer> {
  private static final String CONTROL = "\u001b[";

  @Spec private CommandSpec command;

  @Option(names = "--once", description = "Print one frame, and end.")
  private boolean once;

  @Option(
      names = "--interval",
      paramLabel = "SECONDS",
      description = "Between frames, from 0.1 to 3600. Default: ${DEFAULT-VALUE}.")
  private double interval = 1;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "The most waiting, and running, statements to list. Default: ${DEFAULT-VALUE}.")
  private int rows = 10;

  @Mixin private FleetOptions fleet = new FleetOptions();
  @Mixin private Output output = new Output();

  private boolean hasConnected;

  @Override
  public Integer call() throws SQLException, InterruptedException {
    if (!(interval >= 0.1 && interval <= 3600) || rows < 0) {
      throw new ParameterException(
          command.commandLine(), "--interval is from 0.1 to 3600, and --rows from 0");
    }
    do {
      try (FleetOperator operator = fleet.connect()) {
        hasConnected = true;
        do {
          show(FleetFrame.of(operator, rows));
        } while (awaitNextFrame());
        return Main.DONE;
      } catch (SQLException lost) {
        if (once || !hasConnected) {
          throw lost;
        }
        showLoss(lost.getMessage() + "; trying again");
      }
    } while (awaitNextFrame());
    return Main.FAILED;
  }

  /** Returns false if no more are wanted, or nobody reads them, as after {@code | head}. */
  private boolean awaitNextFrame() throws InterruptedException {
    // System.out keeps its errors from the writer around it.
    if (once || output.out().checkError() || System.out.checkError()) {
      return false;
    }
    Thread.sleep((long) (interval * 1000));
    return true;
  }

  private void show(FleetFrame frame) {
    if (output.isJson()) {
      output.json(frame);
    } else {
      draw(FrameText.of(frame));
    }
  }

  private void showLoss(String message) {
    if (isLive()) {
      draw(List.of(Output.printable(message)));
    } else {
      output.failure(message);
    }
  }

  private boolean isLive() {
    return !once && !output.isJson() && Output.isTerminal();
  }

  /**
   * Each line goes to its own row with wrapping off, so that the terminal cuts off what does not
   * fit and never scrolls. It is left as it was found after each frame.
   */
  private void draw(List<String> lines) {
    PrintWriter out = output.out();
    if (isLive()) {
      var screen = new StringBuilder(CONTROL + "?7l");
      for (int row = 0; row < lines.size(); row++) {
        screen.append(CONTROL + (row + 1) + ";1H" + CONTROL + "2K").append(lines.get(row));
      }
      screen.append(CONTROL + (lines.size() + 1) + ";1H" + CONTROL + "J" + CONTROL + "?7h");
      out.print(screen);
    } else {
      lines.forEach(out::println);
      if (!once) {
        out.println();
      }
    }
    out.flush();
  }
}
