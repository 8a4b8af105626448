package dev.jdbcgovernor.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.jdbcgovernor.FleetView;
import dev.jdbcgovernor.internal.fleet.MessageCodec;
import dev.jdbcgovernor.internal.fleet.Peers;
import dev.jdbcgovernor.internal.fleet.Replies;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks every member a question, and collects the answers. This JVM answers directly, so its rows
 * are there even without a fleet or without Redis.
 */
public final class MemberQueries {
  static final String ASK = "ask";
  static final String ANSWER = "answer";

  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** All answers arrive on one connection, which the renewal of the sender's lease needs too. */
  private static final int CHARS_OF_ALL_ANSWERS = 2 << 20;

  private static final int MIN_CHARS_OF_ONE = 16 << 10;
  private static final int MAX_NAMES_LISTED = 10;

  /**
   * A question as it is sent, before its encoded argument.
   *
   * @param untilMs on Redis's clock, when the sender stops waiting
   */
  record Request(long id, String question, long untilMs, int maxChars, String argument) {
    static Request parse(String message) {
      String[] words = message.split(" ", -1);
      return new Request(
          Long.parseLong(words[0]),
          words[1],
          Long.parseLong(words[2]),
          Integer.parseInt(words[3]),
          words[4]);
    }

    String message() {
      return id + " " + question + " " + untilMs + " " + maxChars + " " + argument;
    }
  }

  private record Received(String member, String answer) {}

  private final Supplier<@Nullable Peers> fleet;
  private final @Nullable QuestionHandler own;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<String, BlockingQueue<Received>> open = new ConcurrentHashMap<>();

  /**
   * @param own null for an operator, who has no answers
   */
  public MemberQueries(Supplier<@Nullable Peers> fleet, @Nullable QuestionHandler own) {
    this.fleet = fleet;
    this.own = own;
  }

  /** Call it once for each connection to the fleet. */
  public void listenTo(Peers peers) {
    peers.subscribe(ANSWER, this::receive);
    if (own != null) {
      own.listenTo(peers);
    }
  }

  public boolean isFleet() {
    return fleet.get() != null;
  }

  /** Without a fleet, the one member's name is empty. */
  public <Q, A> FleetView<A> ask(Question<Q, A> question, Q argument) {
    Peers peers = fleet.get();
    SortedMap<String, List<A>> rows = new TreeMap<>();
    List<String> warnings = new ArrayList<>();
    Set<String> silent = new TreeSet<>();
    if (own != null) {
      rows.put(peers == null ? "" : peers.self(), own.answer(question, argument));
    }
    if (peers != null) {
      try {
        gather(peers, question, argument, silent)
            .forEach(
                (member, answer) -> read(peers.codec(), question, member, answer, rows, warnings));
      } catch (IOException e) {
        warnings.add("No other JVM was reached: " + e.getMessage());
      }
    }
    silent.removeAll(rows.keySet());
    if (!silent.isEmpty()) {
      warnings.add("No answer from " + listed(silent));
    }
    return new FleetView<>(rows, List.copyOf(silent), warnings);
  }

  public static String listed(Set<String> names) {
    return String.join(", ", names.stream().limit(MAX_NAMES_LISTED).toList())
        + (names.size() > MAX_NAMES_LISTED
            ? " and " + (names.size() - MAX_NAMES_LISTED) + " more"
            : "");
  }

  private <Q> Map<String, String> gather(
      Peers peers, Question<Q, ?> question, Q argument, Set<String> asked) throws IOException {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    Peers.MemberList memberList = Replies.await(peers.memberList());
    asked.addAll(memberList.members());
    asked.remove(peers.self());
    Map<String, String> answers = new HashMap<>();
    var request =
        new Request(
            lastId.incrementAndGet(),
            question.name(),
            memberList.nowMs() + TIMEOUT.toMillis(),
            Math.max(MIN_CHARS_OF_ONE, CHARS_OF_ALL_ANSWERS / Math.max(1, asked.size())),
            requireNonNull(peers.codec().encode(argument)));
    BlockingQueue<Received> inbox = new LinkedBlockingQueue<>(2 * asked.size() + 100);
    open.put("" + request.id(), inbox);
    try {
      CompletableFuture<Long> sent = peers.publish(ASK, request.message());
      // A killed member is still listed, but is not subscribed. A frozen member stays subscribed.
      long listeners = Replies.await(sent) - (own == null ? 0 : 1);
      while (answers.size() < listeners && !answers.keySet().containsAll(asked)) {
        Received next = inbox.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        if (next == null) {
          break;
        }
        answers.put(next.member(), next.answer());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      open.remove("" + request.id());
    }
    return answers;
  }

  private void receive(String member, String message) {
    String[] idAndAnswer = message.split(" ", 2);
    BlockingQueue<Received> inbox = open.get(idAndAnswer[0]);
    if (inbox != null) {
      inbox.offer(new Received(member, idAndAnswer[1]));
    }
  }

  /** An answer is the number of rows that there are, and those that were sent. */
  private static <A> void read(
      MessageCodec codec,
      Question<?, A> question,
      String member,
      String answer,
      Map<String, List<A>> rows,
      List<String> warnings) {
    try {
      String[] words = answer.split(" ", -1);
      long total = Long.parseLong(words[0]);
      List<A> sent = codec.decodeList(words[1], question.row());
      rows.put(member, sent);
      if (sent.size() < total) {
        warnings.add(member + " has sent only " + sent.size() + " of its " + total + " rows");
      }
    } catch (RuntimeException unreadable) {
      // It counts as no answer.
    }
  }
}
