package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Writes the lines that say when a gate starts and stops holding a caller back. Its {@link
 * GateState} owns it.
 */
final class GateLog {
  /** A caller that is held back again and again within this time gets one pair of lines. */
  private static final long QUIET = TimeUnit.SECONDS.toNanos(10);

  private static final int MAX_CALLERS = 100;

  private final Map<Caller, Long> lastHeldBack = new HashMap<>();
  private final List<String> lines = new ArrayList<>();

  void heldBack(Caller caller, ReservePolicy policy) {
    if (lastHeldBack.containsKey(caller)) {
      lastHeldBack.put(caller, policy.now());
    } else if (lastHeldBack.size() < MAX_CALLERS) {
      lastHeldBack.put(caller, policy.now());
      GateLimits limits = policy.limits();
      lines.add(
          "%s caller \"%s\" back, because %s. It holds %s connections, and only %s of %s are free for quick callers"
              .formatted(
                  limits.observeOnly() ? "would hold" : "holds",
                  caller.name,
                  reason(caller, policy),
                  caller.held,
                  policy.free(),
                  limits.size()));
    }
  }

  /** Each line has the gate as its subject, which is left out. */
  List<String> takeLines(GateLimits limits, long now) {
    String verb = limits.observeOnly() ? "would no longer hold" : "no longer holds";
    for (Caller caller : List.copyOf(lastHeldBack.keySet())) {
      if (now - requireNonNull(lastHeldBack.get(caller)) >= QUIET) {
        lastHeldBack.remove(caller);
        lines.add("%s caller \"%s\" back".formatted(verb, caller.name));
      }
    }
    List<String> taken = List.copyOf(lines);
    lines.clear();
    return taken;
  }

  private static String reason(Caller caller, ReservePolicy policy) {
    if (policy.isHeavy(caller)) {
      return "it keeps connections for over %s ms"
          .formatted(TimeUnit.NANOSECONDS.toMillis(Workload.QUICK));
    }
    return policy.mayBeQuick(caller.undivided)
        ? "it would take the last connection"
        : "it is not known to be quick";
  }
}
