package dev.jdbcgovernor.internal.execution;

import static java.util.stream.Collectors.joining;

import dev.jdbcgovernor.internal.admission.Borrow;
import dev.jdbcgovernor.internal.tracing.Spans;
import dev.jdbcgovernor.internal.tracing.Spans.Attribute;
import dev.jdbcgovernor.internal.tracing.Spans.Wait;
import java.sql.SQLException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Tells the application's trace about an execution's waits and its refusal. */
final class ExecutionSpans {
  private ExecutionSpans() {}

  static void waited(Execution execution, Wait wait, long nanos) {
    Spans.waited(wait, nanos, span -> describe(execution, span));
  }

  static SQLException refused(Execution execution, SQLException refusal) {
    return Spans.refused(refusal, span -> describe(execution, span));
  }

  private static void describe(Execution execution, BiConsumer<Attribute, @Nullable String> span) {
    Borrow borrow = execution.session().borrow();
    span.accept(Attribute.POOL, borrow == null ? null : borrow.poolName());
    span.accept(Attribute.CALLER, ExecutionReports.callerOf(execution, true));
    span.accept(Attribute.QUEUE, execution.plan().queueRules().name());
    span.accept(Attribute.CLASSIFIER, execution.classifier());
    span.accept(Attribute.DIGEST, execution.digest());
    span.accept(Attribute.QUERY_ID, Long.toString(execution.id()));
    String tables =
        execution.analyzed().stream()
            .map(run -> run.table().toString())
            .distinct()
            .collect(joining(","));
    span.accept(Attribute.TABLES, tables.isEmpty() ? null : tables);
  }
}
