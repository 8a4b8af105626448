package dev.jdbcgovernor.internal.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement of ours returns: one result for each part of it. */
public record CommandResult(List<Result> results, List<String> warnings) {

  /**
   * Rows, or else a count.
   *
   * @param count -1 where there are rows
   */
  public record Result(@Nullable ResultTable rows, long count) {
    static final Result DONE = new Result(null, 0);
  }

  /** No result at all. */
  public static final CommandResult NOTHING = new CommandResult(List.of(), List.of());

  static CommandResult of(ResultTable rows, List<String> warnings) {
    return new CommandResult(List.of(new Result(rows, -1)), warnings);
  }
}
