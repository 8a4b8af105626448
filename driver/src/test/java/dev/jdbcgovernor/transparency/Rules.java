package dev.jdbcgovernor.transparency;

/** Rule sets under which a lone client must notice nothing. */
enum Rules {
  NONE("queues: {}"),
  /** The timeout is too short for an idle holder to lend its slot, so a leak is a refusal. */
  ONE_SLOT("queues: {default_queue: {max_concurrency: 1, queue_timeout_ms: 3000}}");

  private final String yaml;

  Rules(String yaml) {
    this.yaml = yaml;
  }

  String yaml() {
    return yaml;
  }
}
