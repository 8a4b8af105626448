package dev.jdbcgovernor.internal.runtime;

import dev.jdbcgovernor.internal.concurrent.Worker;
import dev.jdbcgovernor.internal.fleet.MessageCodec;
import dev.jdbcgovernor.internal.fleet.Peers;
import dev.jdbcgovernor.internal.fleet.Replies;
import dev.jdbcgovernor.internal.runtime.Members.Request;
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
public final class Respondent {
  private static final int MAX_BACKLOG = 64;

  /** What is sent in place of rows, so that the asker need not wait for them. */
  private static final String NO_ANSWER = "-";

  private record Desk<Q, A>(
      Question<Q, A> question, Function<Q, List<A>> answers, Worker worker, Semaphore backlog) {}

  private final Map<String, Desk<?, ?>> desks = new ConcurrentHashMap<>();

  public <Q, A> Respondent serve(Question<Q, A> question, Function<Q, List<A>> answers) {
    Worker worker = Worker.forApplicationCode("jdbc-governor-fleet-" + question.name());
    desks.put(question.name(), new Desk<>(question, answers, worker, new Semaphore(MAX_BACKLOG)));
    return this;
  }

  @SuppressWarnings("unchecked") // A name is one question's.
  <Q, A> List<A> answer(Question<Q, A> question, Q argument) {
    Desk<Q, A> desk = (Desk<Q, A>) desks.get(question.name());
    return desk == null ? List.of() : desk.answers().apply(argument);
  }

  void listenTo(Peers peers) {
    peers.subscribe(
        Members.ASK,
        (asker, message) -> {
          if (!asker.equals(peers.self())) {
            accept(peers, asker, Request.parse(message));
          }
        });
  }

  private void accept(Peers peers, String asker, Request request) {
    Desk<?, ?> desk = desks.get(request.question());
    if (desk == null || !desk.backlog().tryAcquire()) {
      reply(peers, asker, request, NO_ANSWER);
      return;
    }
    desk.worker()
        .schedule(
            () -> {
              String answer = NO_ANSWER;
              try {
                if (isAwaited(peers, request)) {
                  answer = answerOf(peers.codec(), desk, asker, request);
                }
              } finally {
                desk.backlog().release();
                reply(peers, asker, request, answer);
              }
            },
            Duration.ZERO);
  }

  /** A JVM that wakes from a long pause finds old questions, and must not clear today's queue. */
  private static boolean isAwaited(Peers peers, Request request) {
    try {
      return Replies.await(peers.roll()).nowMs() <= request.untilMs();
    } catch (IOException unreachable) {
      return false;
    }
  }

  private static <Q, A> String answerOf(
      MessageCodec codec, Desk<Q, A> desk, String asker, Request request) {
    Q argument;
    try {
      argument = codec.decode(request.argument(), desk.question().argument());
    } catch (IllegalArgumentException unreadable) {
      Log.sometimes(
          Level.WARNING,
          Respondent.class,
          () ->
              "Could not read a request from "
                  + asker
                  + ", which may run another release. Its views and commands do not cover this JVM.");
      return NO_ANSWER;
    }
    List<A> rows = desk.answers().apply(argument);
    int total = rows.size();
    for (int kept = total; ; kept /= 2) {
      String encoded =
          codec.encode(
              desk.question().isLog() ? rows.subList(total - kept, total) : rows.subList(0, kept));
      if (kept == 0 || (encoded != null && encoded.length() <= request.maxChars())) {
        return total + " " + encoded;
      }
    }
  }

  private static void reply(Peers peers, String asker, Request request, String answer) {
    CompletableFuture<?> unused = peers.send(asker, Members.ANSWER, request.id() + " " + answer);
  }
}
