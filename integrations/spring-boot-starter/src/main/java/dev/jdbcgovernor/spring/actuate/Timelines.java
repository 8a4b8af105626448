package dev.jdbcgovernor.spring.actuate;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.LoadSnapshot;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * A part of each governor's timeline, which the console draws.
 *
 * @param nowEpochMs the application's time, since a browser's clock may differ
 * @param governors by their numbers
 */
public record Timelines(long nowEpochMs, Map<Integer, List<LoadSnapshot>> governors)
    implements OperationResponseBody {

  static Timelines between(Map<Integer, Governor> governors, long from, long to) {
    Map<Integer, List<LoadSnapshot>> parts = new TreeMap<>();
    governors.forEach(
        (number, governor) ->
            parts.put(
                number,
                governor.timeline().stream()
                    .filter(interval -> interval.epochMs() >= from && interval.epochMs() <= to)
                    .toList()));
    return new Timelines(System.currentTimeMillis(), parts);
  }
}
