package dev.jdbcgovernor.spring.actuate;

import dev.jdbcgovernor.CountersSnapshot;
import dev.jdbcgovernor.FleetSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.PoolSnapshot;
import dev.jdbcgovernor.QueueSnapshot;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * What {@code GET /actuator/governor} answers. None of it asks a database.
 *
 * @param application {@code spring.application.name}, or empty
 * @param governors one for each source of rules
 */
public record Overview(String application, List<State> governors) implements OperationResponseBody {

  /**
   * One governor.
   *
   * @param number what its meters are tagged with, and a command is addressed to
   * @param pools its wrapped pools
   * @param queues those of all its warehouses
   * @param counters cache hits, unparsed and blocked statements, and ANALYZE runs
   * @param fleet its place in its fleet
   * @param blocks for each digest that is refused at present, until when
   * @param rulesProblem why the latest rules cannot be used; null while they are in force
   */
  public record State(
      int number,
      List<PoolSnapshot> pools,
      List<QueueSnapshot> queues,
      CountersSnapshot counters,
      FleetSnapshot fleet,
      Map<String, String> blocks,
      @Nullable String rulesProblem) {}

  static Overview of(String application, Map<Integer, Governor> governors) {
    return new Overview(
        application,
        governors.entrySet().stream().map(each -> state(each.getKey(), each.getValue())).toList());
  }

  private static State state(int number, Governor governor) {
    Map<String, String> blocks = new TreeMap<>();
    Instant now = Instant.now();
    for (Map.Entry<String, Instant> block : governor.rules().blocks().entrySet()) {
      if (block.getValue().isAfter(now)) {
        blocks.put(block.getKey(), block.getValue().toString());
      }
    }
    return new State(
        number,
        governor.getPools(),
        governor.getQueues(),
        governor.getCounters(),
        governor.getFleet(),
        blocks,
        governor.getRulesProblem());
  }
}
