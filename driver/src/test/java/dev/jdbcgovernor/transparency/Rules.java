package dev.jdbcgovernor.transparency;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import java.util.Properties;

/** Rule sets under which a lone client must notice nothing. */
enum Rules {
  NONE("queues: {}"),
  /** The timeout is too short for an idle holder to lend its slot, so a leak is a refusal. */
  ONE_SLOT("queues: {default_queue: {max_concurrency: 1, queue_timeout_ms: 3000}}"),
  /** As {@link #ONE_SLOT}, but the first statement has to wait. See {@link ForcedWait}. */
  FORCED_WAIT(ONE_SLOT.yaml),
  /**
   * Nothing moves, but every statement is made ready to. On one engine, to keep the suite short.
   */
  WITH_ENDPOINT(ONE_SLOT.yaml);

  private final String yaml;

  Rules(String yaml) {
    this.yaml = yaml;
  }

  boolean isLimited() {
    return this != NONE;
  }

  boolean appliesTo(Engine engine) {
    return this != WITH_ENDPOINT || engine == Engine.POSTGRESQL;
  }

  Properties settings(TestDatabase db) {
    Properties settings = new Properties();
    if (this == WITH_ENDPOINT) {
      settings.setProperty("governor.serverless_url", db.url());
    }
    return settings;
  }

  String yaml() {
    return yaml;
  }
}
