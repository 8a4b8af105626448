package dev.jdbcgovernor.internal.redis;

/**
 * Names a fleet's keys and channels. All begin with {@code <prefix>:v1:}; a layout that older
 * members could misread gets a new version.
 *
 * <pre>
 * members          sorted set: each member, by the end of its lease on Redis's clock
 * terms            hash: the number of each member's latest join
 * roll             string: changes whenever the members do
 * all, to:MEMBER   channels
 * </pre>
 */
record Keys(String prefix) {
  private static final int FORMAT_VERSION = 1;

  /** The scripts get this as their one key, and add to it. */
  String root() {
    return prefix + ":v" + FORMAT_VERSION + ":";
  }

  String of(String name) {
    return root() + name;
  }

  String channelOfAll() {
    return of("all");
  }

  String channelOf(String member) {
    return of("to:" + member);
  }
}
