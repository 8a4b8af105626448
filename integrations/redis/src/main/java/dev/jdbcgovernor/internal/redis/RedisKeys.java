package dev.jdbcgovernor.internal.redis;

/**
 * Names a fleet's keys and channels. All begin with {@code <prefix>:v1:}; a layout that older
 * members could misread gets a new version.
 *
 * <pre>
 * members          sorted set: each member, by the end of its lease on Redis's clock
 * terms            hash: each member's generation, which is the number of its latest join
 * roll             string: the version of the member list
 * queues:MEMBER    set: the queues in which it may have claims
 * queue:WAREHOUSE/NAME:
 *   holders        set: the claims that have a slot
 *   loans          hash: who has lent a slot to whom
 *   urgent, ordinary, paused   sorted sets: the waiting claims, by arrival on Redis's clock
 *   state          hash: each member's limits, and the rate's tokens
 * all, to:MEMBER   channels for topics
 * claims:MEMBER    channel for the events of its claims
 * rules            hash: their version and text
 * statistics:DB:   touched (sorted set of tables), t:TABLE and c:TABLE (hashes: counts, columns)
 * </pre>
 */
record RedisKeys(String prefix) {
  private static final int FORMAT_VERSION = 1;

  /** The scripts get this as their only key, and append the names above to it. */
  String root() {
    return prefix + ":v" + FORMAT_VERSION + ":";
  }

  String of(String name) {
    return root() + name;
  }

  String channelOfAll() {
    return of("all");
  }

  String claimsChannelOf(String member) {
    return of("claims:" + member);
  }

  String channelOf(String member) {
    return of("to:" + member);
  }
}
