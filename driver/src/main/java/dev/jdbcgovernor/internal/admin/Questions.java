package dev.jdbcgovernor.internal.admin;

import dev.jdbcgovernor.AdviceSnapshot;
import dev.jdbcgovernor.CallerSnapshot;
import dev.jdbcgovernor.ConnectionSnapshot;
import dev.jdbcgovernor.DigestSnapshot;
import dev.jdbcgovernor.QueueSnapshot;
import dev.jdbcgovernor.StatementSnapshot;
import dev.jdbcgovernor.internal.advice.Advisor;
import dev.jdbcgovernor.internal.runtime.GovernorRuntime;
import dev.jdbcgovernor.internal.runtime.Question;
import dev.jdbcgovernor.internal.runtime.QuestionHandler;
import dev.jdbcgovernor.internal.runtime.RulesInForce;
import dev.jdbcgovernor.internal.statistics.AnalyzeRun;
import java.util.List;

/** All that one member of a fleet can ask the others. A list that needs no argument takes "". */
public final class Questions {
  public static final Question<String, QueueSnapshot> QUEUES =
      new Question<>("queues", String.class, QueueSnapshot.class, false);
  public static final Question<String, StatementSnapshot> ACTIVITY =
      new Question<>("activity", String.class, StatementSnapshot.class, false);
  public static final Question<String, StatementSnapshot> QUERY_LOG =
      new Question<>("query-log", String.class, StatementSnapshot.class, true);
  public static final Question<String, DigestSnapshot> DIGESTS =
      new Question<>("digests", String.class, DigestSnapshot.class, false);

  static final Question<String, ConnectionSnapshot> CONNECTIONS =
      new Question<>("connections", String.class, ConnectionSnapshot.class, false);
  static final Question<String, CallerSnapshot> CALLERS =
      new Question<>("callers", String.class, CallerSnapshot.class, false);

  /** Takes "", or {@link #onlyFor} a database user. */
  static final Question<String, AdviceSnapshot> ADVICE =
      new Question<>("advice", String.class, AdviceSnapshot.class, false);

  /** Takes the name that a database has in the fleet. */
  public static final Question<String, AnalyzeRun> ANALYZE_LOG =
      new Question<>("analyze-log", String.class, AnalyzeRun.class, true);

  static final Question<CancelRequest, CancelRequest.Result> CANCEL =
      new Question<>("dismiss", CancelRequest.class, CancelRequest.Result.class, false);

  private Questions() {}

  /** The name alone would not do, because a user of an embedded database may have none. */
  static String onlyFor(String user) {
    return "user " + user;
  }

  public static void answerWith(QuestionHandler questionHandler, GovernorRuntime runtime) {
    questionHandler
        .serve(QUEUES, none -> runtime.governor().getQueues())
        .serve(ACTIVITY, none -> runtime.governor().getActivity())
        .serve(QUERY_LOG, none -> runtime.governor().getQueryLog())
        .serve(DIGESTS, none -> runtime.governor().getDigests())
        .serve(CONNECTIONS, none -> runtime.governor().getConnections())
        .serve(CALLERS, none -> runtime.governor().getCallers())
        .serve(
            ADVICE,
            whose ->
                Advisor.advise(runtime, user -> whose.isEmpty() || whose.equals(onlyFor(user))))
        .serve(ANALYZE_LOG, database -> runtime.tableStatsRegistries().logOf(database))
        .serve(CANCEL, request -> List.of(request.apply(runtime)))
        .serve(RulesInForce.QUESTION, none -> List.of(runtime.fetchFleetRules()));
  }
}
