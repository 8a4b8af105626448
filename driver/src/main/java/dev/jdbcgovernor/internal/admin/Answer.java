package dev.jdbcgovernor.internal.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement of ours returns: one result for each part of it. */
public record Answer(List<Result> results, List<String> warnings) {

  /**
   * Rows, or else a count.
   *
   * @param count -1 where there are rows
   */
  public record Result(@Nullable Table rows, long count) {
    static final Result DONE = new Result(null, 0);
  }

  /** No result at all. */
  public static final Answer NOTHING = new Answer(List.of(), List.of());

  static Answer of(Table rows, List<String> warnings) {
    return new Answer(List.of(new Result(rows, -1)), warnings);
  }
}
