package dev.jdbcgovernor.transparency;

import dev.jdbcgovernor.support.WayIn;
import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Plays scenarios on one engine. A test class's scenarios share its database and its routes. */
final class Bench implements AutoCloseable {
  private record BareRun(Method scenario, WayIn way) {}

  private record GovernedSetup(WayIn way, Rules rules) {}

  private final Engine engine;
  private final Map<BareRun, List<String>> bareTranscripts = new HashMap<>();
  private final Map<Object, Route> idleRoutes = new HashMap<>();
  private TestDatabase db;
  private Connection outsider;

  Bench(Engine engine) {
    this.engine = engine;
  }

  Engine engine() {
    return engine;
  }

  /** Apart from the constructor, so that a missing server skips only its own tests. */
  void open() throws SQLException {
    if (db == null) {
      db = engine.create();
      Schema.create(db);
      outsider = db.connect();
    }
  }

  List<String> bare(Method scenario, Object target, WayIn way, boolean isolated) throws Exception {
    BareRun key = new BareRun(scenario, way);
    if (!bareTranscripts.containsKey(key)) {
      bareTranscripts.put(key, play(scenario, target, way, isolated, () -> Route.bare(db, way)));
    }
    return bareTranscripts.get(key);
  }

  List<String> governed(Method scenario, Object target, WayIn way, Rules rules, boolean isolated)
      throws Exception {
    GovernedSetup setup = new GovernedSetup(way, rules);
    return play(scenario, target, setup, isolated, () -> Route.governed(db, way, rules));
  }

  private List<String> play(
      Method scenario, Object target, Object routeKey, boolean isolated, Run.Call<Route> newRoute)
      throws Exception {
    Schema.reset(engine, outsider);
    Route route =
        !isolated && idleRoutes.containsKey(routeKey)
            ? idleRoutes.remove(routeKey)
            : newRoute.call();
    boolean reusable = false;
    try {
      Run run = new Run(db, route, outsider);
      try (run) {
        scenario.setAccessible(true);
        try (AutoCloseable started = route.startScenario()) {
          invoke(scenario, target, run);
        }
        // Before the connections close, which would free a slot that a statement leaked.
        route.checkSlotIsFree();
      }
      reusable = !isolated;
      return run.transcript();
    } finally {
      // A failure may have leaked a slot or spoiled a session: keep it from the next scenario.
      if (reusable) {
        idleRoutes.put(routeKey, route);
      } else {
        route.close();
      }
    }
  }

  private void invoke(Method scenario, Object target, Run run) throws Exception {
    try {
      scenario.invoke(target, run);
    } catch (InvocationTargetException e) {
      if (!engine.isLimited() || !(e.getCause() instanceof SQLException refusal)) {
        throw e;
      }
      run.note("ended early", refusal);
    }
  }

  @Override
  public void close() throws Exception {
    try (TestDatabase dropped = db;
        Connection closed = outsider) {
      for (Route route : idleRoutes.values()) {
        route.close();
      }
    }
  }
}
