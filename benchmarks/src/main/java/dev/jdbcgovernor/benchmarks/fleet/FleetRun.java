package dev.jdbcgovernor.benchmarks.fleet;

import static dev.jdbcgovernor.benchmarks.MarkdownTable.decimal;

import dev.jdbcgovernor.benchmarks.Crew;
import dev.jdbcgovernor.benchmarks.LoadRun;
import dev.jdbcgovernor.benchmarks.MarkdownTable;
import dev.jdbcgovernor.benchmarks.Options;
import dev.jdbcgovernor.benchmarks.Samples;
import dev.jdbcgovernor.testing.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** What a fleet's admission adds to a statement, and what it costs Redis. */
public final class FleetRun implements LoadRun {
  private static final int NEVER_REACHED = 1000;
  private static final int IDLE_MEMBERS = 50;
  private static final int BLOCK = 200;

  /** What any limiter must have Redis do: count the holders, add one, and take it out again. */
  private static final String LEAST_SCRIPT =
      "redis.call('SCARD', KEYS[1]) redis.call('SADD', KEYS[1], 'a') return redis.call('SREM', KEYS[1], 'a')";

  private final Duration length;
  private final List<String> parts;

  public FleetRun(Options options) {
    length = Duration.ofSeconds(options.number("seconds", 10, 1));
    parts = options.only(List.of("latency", "capacity"), part -> part);
  }

  @Override
  public String measure() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      return (parts.contains("latency") ? latency(redis) + "\n" : "")
          + (parts.contains("capacity") ? capacity(redis) : "")
          + "\nRedis %s on loopback, %d s a case.\n"
              .formatted(info(redis, "server", "redis_version"), length.toSeconds());
    }
  }

  private String latency(RedisServer redis) throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            1,
            "Statements",
            "PING, µs",
            "Least script, µs",
            "Local queue, µs",
            "Fleet's queue, µs",
            "Added / PING",
            "Added / script");
    for (int limit : List.of(10, 1)) {
      try (RedisClient client = RedisClient.create(redis.uri());
          FleetMember local = new FleetMember(redis, limit, "local");
          FleetMember shared = new FleetMember(redis, limit, "fleet")) {
        RedisCommands<String, String> bare = client.connect().sync();
        String least = bare.scriptLoad(LEAST_SCRIPT);
        List<Crew.Step> steps =
            List.of(
                bare::ping,
                local.newStatement(),
                shared.newStatement(),
                () -> bare.evalsha(least, ScriptOutputType.INTEGER, "slots"));
        medians(steps, Duration.ZERO);
        for (Duration pause : List.of(Duration.ofMillis(2), Duration.ZERO)) {
          double[] micros = medians(steps, pause);
          table.row(
              (pause.isZero() ? "back to back" : "2 ms apart") + ", limit " + limit,
              decimal(micros[0], 1),
              decimal(micros[3], 1),
              decimal(micros[1], 1),
              decimal(micros[2], 1),
              decimal((micros[2] - micros[1]) / micros[0], 2),
              decimal((micros[2] - micros[1]) / micros[3], 2));
        }
      }
    }
    return table + "\nMedians, on one thread. PING is a blocking call of the same Redis client.\n";
  }

  /** The steps take turns in blocks, so that a change in the machine's load hits them alike. */
  private double[] medians(List<Crew.Step> steps, Duration pause) throws Exception {
    List<Samples> samples = steps.stream().map(step -> new Samples()).toList();
    for (Crew clock = new Crew(length); !clock.isOver(); ) {
      for (int i = 0; i < steps.size() * BLOCK; i++) {
        LockSupport.parkNanos(pause.toNanos());
        long start = System.nanoTime();
        steps.get(i / BLOCK).run();
        samples.get(i / BLOCK).add((System.nanoTime() - start) / 1e3);
      }
    }
    return samples.stream().mapToDouble(Samples::median).toArray();
  }

  private String capacity(RedisServer redis) throws Exception {
    MarkdownTable table =
        new MarkdownTable(
            1,
            "Load",
            "Admissions a second",
            "Redis CPU for each, µs",
            "A second, on a whole core");
    load(redis, 3, 4, 2);
    table.row(load(redis, 3, 1, NEVER_REACHED).row("3 members of 1 thread, none waits"));
    table.row(load(redis, 3, 32, NEVER_REACHED).row("3 members of 32 threads, none waits"));
    table.row(load(redis, 3, 4, 1).row("3 members of 4 threads, all wait for 1 slot"));
    Load idle = load(redis, IDLE_MEMBERS, 0, NEVER_REACHED);
    return table
        + "\nAn idle member costs Redis %s µs of CPU a second, in a fleet of %d.\n"
            .formatted(decimal(idle.redisCores * 1e6 / IDLE_MEMBERS, 0), IDLE_MEMBERS);
  }

  private record Load(double perSecond, double redisCores) {
    Object[] row(String name) {
      return new Object[] {
        name,
        decimal(perSecond, 0),
        decimal(redisCores * 1e6 / perSecond, 1),
        decimal(perSecond / redisCores, 0)
      };
    }
  }

  private Load load(RedisServer redis, int memberCount, int threads, int limit) throws Exception {
    List<FleetMember> members = new ArrayList<>();
    List<Crew.Step> statements = new ArrayList<>();
    for (int i = 0; i < memberCount; i++) {
      members.add(new FleetMember(redis, limit, "fleet"));
      for (int thread = 0; thread < threads; thread++) {
        statements.add(members.get(i).newStatement());
      }
    }
    LongAdder admitted = new LongAdder();
    double cpuBefore = cpuSeconds(redis);
    long start = System.nanoTime();
    Crew crew = new Crew(length);
    for (Crew.Step statement : statements) {
      crew.add(
          1,
          () -> {
            statement.run();
            admitted.increment();
          });
    }
    Thread.sleep(length.toMillis());
    crew.await();
    double seconds = (System.nanoTime() - start) / 1e9;
    Load load = new Load(admitted.sum() / seconds, (cpuSeconds(redis) - cpuBefore) / seconds);
    for (FleetMember member : members) {
      member.close();
    }
    return load;
  }

  private static double cpuSeconds(RedisServer redis) throws IOException {
    return Double.parseDouble(info(redis, "cpu", "used_cpu_sys"))
        + Double.parseDouble(info(redis, "cpu", "used_cpu_user"));
  }

  private static String info(RedisServer redis, String section, String field) throws IOException {
    return redis
        .call("INFO", section)
        .lines()
        .filter(line -> line.startsWith(field + ":"))
        .findAny()
        .orElseThrow()
        .substring(field.length() + 1);
  }
}
