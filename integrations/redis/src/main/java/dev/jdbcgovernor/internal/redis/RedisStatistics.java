package dev.jdbcgovernor.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.jdbcgovernor.internal.fleet.SharedStatistics;
import dev.jdbcgovernor.internal.sql.ColumnUse;
import dev.jdbcgovernor.internal.sql.QualifiedName;
import dev.jdbcgovernor.internal.statistics.SharedTable;
import dev.jdbcgovernor.internal.statistics.TableDelta;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Writes the arguments of {@code statistics.lua}, and reads its replies. */
record RedisStatistics(RedisPeer redis, String database) implements SharedStatistics {
  private static final LuaScript SCRIPT = LuaScript.of("statistics.lua");

  @Override
  public CompletableFuture<Reply> exchange(
      long columnsSince, long cursor, List<TableDelta> deltas) {
    return call("exchange", columnsSince, cursor, argumentsOf(deltas)).thenApply(this::reply);
  }

  @Override
  public CompletableFuture<Reply> claim(TableDelta delta) {
    return call("claim", 0, 0, argumentsOf(List.of(delta))).thenApply(this::reply);
  }

  @Override
  public CompletableFuture<?> release(QualifiedName table, @Nullable Run run) {
    long took = run == null ? -1 : run.tookMicros();
    String columns = run == null ? "" : join(run.columns());
    return call("release", 0, 0, List.of(nameOf(table), took, columns));
  }

  private CompletableFuture<List<Object>> call(
      String action, long columnsSince, long cursor, List<Object> rest) {
    List<Object> all = new ArrayList<>(List.of(action, redis.self, database, columnsSince, cursor));
    all.addAll(rest);
    return redis.run(SCRIPT, all.stream().map(Object::toString).toArray(String[]::new));
  }

  private static List<Object> argumentsOf(List<TableDelta> tables) {
    List<Object> all = new ArrayList<>();
    for (TableDelta delta : tables) {
      Collections.addAll(all, nameOf(delta.table()), delta.rows(), delta.changes());
      Collections.addAll(all, delta.changedAgo(), delta.bulkAgo(), delta.analyzedAgo());
      Collections.addAll(all, delta.erased(), delta.uses().size());
      for (TableDelta.Use use : delta.uses()) {
        Collections.addAll(all, join(List.of(use.kind().name(), use.column())), use.ago());
      }
    }
    return all;
  }

  private Reply reply(List<Object> reply) {
    var in = new Fields(reply);
    return new Reply(
        in.number(),
        in.number(),
        in.number() != 0,
        in.number(),
        in.lists().stream().map(this::table).toList());
  }

  private SharedTable table(Fields in) {
    List<String> name = split(in.text());
    return new SharedTable(
        new QualifiedName(name.get(0), name.get(1), name.get(2)),
        in.number(),
        in.number(),
        in.number(),
        in.number(),
        in.number(),
        in.number(),
        run(in),
        uses(in.lists()));
  }

  private SharedTable.@Nullable Run run(Fields in) {
    String by = in.text();
    var run =
        new SharedTable.Run(
            by.equals(redis.self),
            in.number(),
            in.number(),
            in.number(),
            split(in.text()),
            in.number());
    return by.isEmpty() ? null : run;
  }

  /** A kind of use that only a later release knows is left out. */
  private static List<TableDelta.Use> uses(List<Fields> all) {
    List<TableDelta.Use> uses = new ArrayList<>();
    for (Fields in : all) {
      List<String> use = split(in.text());
      for (ColumnUse kind : ColumnUse.values()) {
        if (kind.name().equals(use.get(0))) {
          uses.add(new TableDelta.Use(use.get(1), kind, in.number()));
        }
      }
    }
    return uses;
  }

  private static String nameOf(QualifiedName table) {
    return join(List.of(table.catalog(), table.schema(), table.name()));
  }

  private static String join(List<String> names) {
    return names.stream().map(name -> URLEncoder.encode(name, UTF_8)).collect(joining("/"));
  }

  private static List<String> split(String joined) {
    return joined.isEmpty()
        ? List.of()
        : Arrays.stream(joined.split("/", -1)).map(n -> URLDecoder.decode(n, UTF_8)).toList();
  }

  /** The items of one list in a reply, read in order. */
  private record Fields(Iterator<?> items) {
    Fields(List<?> list) {
      this(list.iterator());
    }

    long number() {
      return (Long) items.next();
    }

    String text() {
      return (String) items.next();
    }

    List<Fields> lists() {
      return ((List<?>) items.next()).stream().map(item -> new Fields((List<?>) item)).toList();
    }
  }
}
