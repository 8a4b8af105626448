package dev.jdbcgovernor.internal.fleet;

/**
 * Where a fleet meets.
 *
 * @param uri may hold a password
 * @param prefix begins every key and channel, so that fleets can share a server
 */
public record FleetAddress(String uri, String prefix) {
  public static final String DEFAULT_PREFIX = "jdbc-governor";

  /** Leaves out the URI. */
  @Override
  public String toString() {
    return "fleet " + prefix;
  }
}
