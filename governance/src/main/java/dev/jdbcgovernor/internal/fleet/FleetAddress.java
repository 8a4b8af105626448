package dev.jdbcgovernor.internal.fleet;

/**
 * The address of the store that a fleet shares.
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
