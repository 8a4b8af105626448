package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.fleet.MessageCodec;
import dev.jdbcgovernor.internal.fleet.Peers;
import dev.jdbcgovernor.internal.fleet.Replies;
import dev.jdbcgovernor.internal.runtime.MemberQueries.Request;
import dev.jdbcgovernor.internal.util.Log;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** Answers for this JVM. Each question has a thread, so a slow view cannot hold up a cancel. */
public final class QuestionHandler {
  private static final int MAX_BACKLOG = 64;

  /** What is sent in place of rows, so that the sender need not wait for them. */
  private static final String NO_ANSWER = "-";

  private record Handler<Q, A>(
      Question<Q, A> question, Function<Q, List<A>> answers, Worker worker, Semaphore backlog) {}

  private final Map<String, Handler<?, ?>> handlers = new ConcurrentHashMap<>();

  public <Q, A> QuestionHandler serve(Question<Q, A> question, Function<Q, List<A>> answers) {
    Worker worker = Worker.forApplicationCode("jdbc-governor-fleet-" + question.name());
    handlers.put(
        question.name(), new Handler<>(question, answers, worker, new Semaphore(MAX_BACKLOG)));
    return this;
  }

  @SuppressWarnings("unchecked") // A name is one question's.
  <Q, A> List<A> answer(Question<Q, A> question, Q argument) {
    Handler<Q, A> handler = (Handler<Q, A>) handlers.get(question.name());
    return handler == null ? List.of() : handler.answers().apply(argument);
  }

  void listenTo(Peers peers) {
    peers.subscribe(
        MemberQueries.ASK,
        (sender, message) -> {
          if (!sender.equals(peers.self())) {
            accept(peers, sender, Request.parse(message));
          }
        });
  }

  private void accept(Peers peers, String sender, Request request) {
    Handler<?, ?> handler = handlers.get(request.question());
    if (handler == null || !handler.backlog().tryAcquire()) {
      reply(peers, sender, request, NO_ANSWER);
      return;
    }
    handler
        .worker()
        .schedule(
            () -> {
              String answer = NO_ANSWER;
              try {
                if (isAwaited(peers, request)) {
                  answer = answerOf(peers.codec(), handler, sender, request);
                }
              } finally {
                handler.backlog().release();
                reply(peers, sender, request, answer);
              }
            },
            Duration.ZERO);
  }

  /** A JVM that wakes from a long pause finds old questions, and must not clear today's queue. */
  private static boolean isAwaited(Peers peers, Request request) {
    try {
      return Replies.await(peers.memberList()).nowMs() <= request.untilMs();
    } catch (IOException unreachable) {
      return false;
    }
  }

  private static <Q, A> String answerOf(
      MessageCodec codec, Handler<Q, A> handler, String sender, Request request) {
    Q argument;
    try {
      argument = codec.decode(request.argument(), handler.question().argument());
    } catch (IllegalArgumentException unreadable) {
      Log.sometimes(
          Level.WARNING,
          QuestionHandler.class,
          () ->
              "Could not read a request from "
                  + sender
                  + ", which may run another release. Its views and commands do not cover this JVM.");
      return NO_ANSWER;
    }
    List<A> rows = handler.answers().apply(argument);
    int total = rows.size();
    for (int kept = total; ; kept /= 2) {
      String encoded =
          codec.encode(
              handler.question().isLog()
                  ? rows.subList(total - kept, total)
                  : rows.subList(0, kept));
      if (kept == 0 || (encoded != null && encoded.length() <= request.maxChars())) {
        return total + " " + encoded;
      }
    }
  }

  private static void reply(Peers peers, String sender, Request request, String answer) {
    CompletableFuture<?> unused =
        peers.send(sender, MemberQueries.ANSWER, request.id() + " " + answer);
  }
}
