package dev.jdbcgovernor.internal.admin;

import static dev.jdbcgovernor.internal.admin.SystemView.decimal;
import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.DECIMAL;
import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.INTEGER;
import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.TEXT;
import static dev.jdbcgovernor.internal.vendor.ViewEngine.Type.TIMESTAMP;

import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.execution.Session;
import dev.jdbcgovernor.internal.rules.Concurrency;
import dev.jdbcgovernor.internal.rules.Key;
import dev.jdbcgovernor.internal.rules.RuleKeys;
import dev.jdbcgovernor.internal.runtime.Question;
import dev.jdbcgovernor.internal.vendor.Quoting;
import dev.jdbcgovernor.rules.ClassifierRules;
import dev.jdbcgovernor.rules.Condition;
import dev.jdbcgovernor.rules.QueueRules;
import dev.jdbcgovernor.rules.WarehouseRules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Queues, classifiers and statements as views, under Hologres's column names. */
final class QueueViews {

  private record Classifier(String warehouse, String queue, ClassifierRules rules) {}

  static final SystemView QUEUES =
      SystemView.ofMembers(Questions.QUEUES, asker -> "", asker -> queue -> true)
          .column("warehouse_name", TEXT, QueueSnapshot::warehouse)
          .column("query_queue_name", TEXT, QueueSnapshot::name)
          .column("max_concurrency", INTEGER, QueueSnapshot::maxConcurrency)
          .column("max_queue_size", INTEGER, QueueSnapshot::maxQueueSize)
          .column("queue_timeout_ms", INTEGER, QueueSnapshot::queueTimeoutMs)
          .column("computing_resource", TEXT, QueueSnapshot::computingResource)
          .column(
              "query_priority_when_using_serverless_computing",
              INTEGER,
              QueueSnapshot::serverlessPriority)
          .column("running", INTEGER, QueueSnapshot::running)
          .column("waiting", INTEGER, QueueSnapshot::waiting)
          .column("refusals", INTEGER, QueueSnapshot::refusals)
          .column("loans", INTEGER, QueueSnapshot::loans)
          .column("mode", TEXT, QueueSnapshot::mode)
          .column("current_limit", INTEGER, QueueSnapshot::limit)
          .column("peak_concurrency", INTEGER, QueueSnapshot::peakConcurrency)
          .column("would_have_waited", INTEGER, QueueSnapshot::wouldHaveWaited)
          .column("would_have_been_refused", INTEGER, QueueSnapshot::wouldHaveBeenRefused)
          .column("overruns", INTEGER, QueueSnapshot::overruns)
          .column("min_limit", INTEGER, queue -> ifAuto(queue, RuleKeys.MIN_AUTO_LIMIT))
          .column("max_limit", INTEGER, queue -> ifAuto(queue, RuleKeys.MAX_AUTO_LIMIT))
          .column("fair_by", TEXT, property(RuleKeys.FAIR_BY))
          .column("max_concurrency_per_key", INTEGER, property(RuleKeys.MAX_CONCURRENCY_PER_KEY))
          .column("max_rate_per_second", DECIMAL, property(RuleKeys.MAX_RATE_PER_SECOND))
          .column("execution_timeout_ms", INTEGER, property(RuleKeys.EXECUTION_TIMEOUT_MS))
          .column("big_query_threshold_ms", INTEGER, property(RuleKeys.BIG_QUERY_THRESHOLD_MS))
          .column("big_query_queue", TEXT, property(RuleKeys.BIG_QUERY_QUEUE))
          .column("big_query_ttl_ms", INTEGER, property(RuleKeys.BIG_QUERY_TTL_MS))
          .column("scope", TEXT, property(RuleKeys.SCOPE))
          .column("max_rows", INTEGER, property(RuleKeys.MAX_ROWS))
          .column("max_hold_ms", INTEGER, property(RuleKeys.MAX_HOLD_MS))
          .column("slot_per", TEXT, property(RuleKeys.SLOT_PER))
          .build();

  static final SystemView CLASSIFIERS = classifiers();

  static final SystemView ACTIVITY =
      statements(Questions.ACTIVITY)
          .column("state", TEXT, statement -> "active")
          .column("running_info", TEXT, QueueViews::runningInfo)
          .column("tags", TEXT, QueueViews::tags)
          .column("caller", TEXT, StatementSnapshot::caller)
          .column("thread_name", TEXT, StatementSnapshot::threadName)
          .column("pid", INTEGER, StatementSnapshot::sessionId)
          .build();

  static final SystemView QUERY_LOG =
      statements(Questions.QUERY_LOG)
          .column(
              "query_end",
              TIMESTAMP,
              statement -> Instant.ofEpochMilli(statement.startEpochMs() + statement.durationMs()))
          .column("query_detail", TEXT, QueueViews::detail)
          .column("tags", TEXT, QueueViews::tags)
          .column("caller", TEXT, StatementSnapshot::caller)
          .column("thread_name", TEXT, StatementSnapshot::threadName)
          .column("trace_id", TEXT, StatementSnapshot::traceId)
          .build();

  static final SystemView DIGESTS =
      ofUsers(Questions.DIGESTS, DigestSnapshot::user)
          .column("digest", TEXT, DigestSnapshot::digest)
          .column("usename", TEXT, DigestSnapshot::user)
          .column("query", TEXT, DigestSnapshot::query)
          .column("calls", INTEGER, DigestSnapshot::calls)
          .column("failures", INTEGER, DigestSnapshot::failures)
          .column("total_time_ms", DECIMAL, digest -> decimal(digest.totalTimeMs()))
          .column("total_wait_ms", DECIMAL, digest -> decimal(digest.totalWaitMs()))
          .column("p50_ms", DECIMAL, digest -> decimal(digest.p50Ms()))
          .column("p99_ms", DECIMAL, digest -> decimal(digest.p99Ms()))
          .column("big_query", TEXT, digest -> String.valueOf(digest.big()))
          .column("rows_returned", INTEGER, DigestSnapshot::rows)
          .build();

  private QueueViews() {}

  private static SystemView classifiers() {
    SystemView.Builder<Classifier> view =
        SystemView.of(QueueViews::classifiersOf)
            .column("warehouse_name", TEXT, Classifier::warehouse)
            .column("query_queue_name", TEXT, Classifier::queue)
            .column("classifier_name", TEXT, classifier -> classifier.rules().name())
            .column("priority", INTEGER, classifier -> classifier.rules().priority());
    for (Condition condition : Condition.values()) {
      view.column(
          condition.key(),
          TEXT,
          classifier -> {
            Collection<String> values = classifier.rules().conditions().get(condition);
            return values == null ? null : String.join(",", values);
          });
    }
    return view.build();
  }

  private static List<Classifier> classifiersOf(Session asker) {
    List<Classifier> all = new ArrayList<>();
    for (WarehouseRules warehouse : governor(asker).rules().warehouses().values()) {
      for (QueueRules queue : warehouse.queues().values()) {
        queue
            .classifiers()
            .values()
            .forEach(rules -> all.add(new Classifier(warehouse.name(), queue.name(), rules)));
      }
    }
    return all;
  }

  private static SystemView.Builder<StatementSnapshot> statements(
      Question<String, StatementSnapshot> question) {
    return ofUsers(question, StatementSnapshot::user)
        .column("query_id", INTEGER, StatementSnapshot::queryId)
        .column("status", TEXT, StatementSnapshot::status)
        .column("warehouse_name", TEXT, StatementSnapshot::warehouse)
        .column("query_queue_name", TEXT, StatementSnapshot::queue)
        .column("classifier_name", TEXT, StatementSnapshot::classifier)
        .column("usename", TEXT, StatementSnapshot::user)
        .column("datname", TEXT, StatementSnapshot::database)
        .column("application_name", TEXT, StatementSnapshot::applicationName)
        .column("command_tag", TEXT, StatementSnapshot::commandTag)
        .column("digest", TEXT, StatementSnapshot::digest)
        .column("query", TEXT, StatementSnapshot::query)
        .column(
            "query_start", TIMESTAMP, statement -> Instant.ofEpochMilli(statement.startEpochMs()))
        .column("duration", INTEGER, StatementSnapshot::durationMs)
        .column("queue_time_ms", INTEGER, StatementSnapshot::queueTimeMs)
        .column("message", TEXT, StatementSnapshot::message)
        .column("table_read", TEXT, statement -> String.join(",", statement.readTables()))
        .column("table_write", TEXT, statement -> String.join(",", statement.writeTables()))
        .column("engine_type", TEXT, statement -> String.join(",", statement.engineTypes()))
        .column("computing_resource", TEXT, StatementSnapshot::computingResource);
  }

  private static Function<QueueSnapshot, @Nullable Object> property(Key<?> key) {
    return queue -> queue.properties().get(key.name());
  }

  private static @Nullable Object ifAuto(QueueSnapshot queue, Key<?> bound) {
    return Concurrency.AUTO.toString().equals(property(RuleKeys.MAX_CONCURRENCY).apply(queue))
        ? property(bound).apply(queue)
        : null;
  }

  private static String tags(StatementSnapshot statement) {
    return statement.tags().entrySet().stream()
        .map(Object::toString)
        .sorted()
        .collect(Collectors.joining(","));
  }

  private static String runningInfo(StatementSnapshot statement) {
    return String.format(
        Locale.ROOT,
        "{\"current_stage\":{\"stage_name\":\"%s\",\"queue_time_ms\":%d},\"query_queue\":%s,\"current_resource\":\"%s\"}",
        statement.status(),
        statement.queueTimeMs(),
        Quoting.json(statement.warehouse() + "." + statement.queue()),
        statement.computingResource());
  }

  /** Hologres's manual filters on the queue's name both with and without its warehouse. */
  private static String detail(StatementSnapshot statement) {
    String queue =
        statement.queue() + (statement.classifier() == null ? "" : "." + statement.classifier());
    return "query_queue = "
        + statement.warehouse()
        + "."
        + queue
        + "; query_queue = "
        + queue
        + "; queue_time_ms = "
        + statement.queueTimeMs()
        + "; computing_resource = "
        + statement.computingResource()
        + (statement.whyLocal() == null ? "" : ", because " + statement.whyLocal());
  }

  private static <T> SystemView.Builder<T> ofUsers(
      Question<String, T> question, Function<T, String> userOf) {
    return SystemView.ofMembers(
        question, asker -> "", asker -> row -> SystemView.maySee(asker, userOf.apply(row)));
  }

  private static Governor governor(Session asker) {
    return asker.dataSource().runtime().governor();
  }
}
