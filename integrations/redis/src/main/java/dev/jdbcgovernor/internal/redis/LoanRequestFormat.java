package dev.jdbcgovernor.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jdbcgovernor.internal.fleet.LoanRequest;
import dev.jdbcgovernor.internal.fleet.LoanRequest.Locker;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Writes a loan request as words: three for the waiter, then {@code server,id,table...} for each
 * session. A last word has the waiter's digest, or says that the waiter is a scope. It has the form
 * of a session on a server that does not exist, so that older members ignore it.
 */
final class LoanRequestFormat {
  private static final String STATEMENT = "?statement,0,";
  private static final String SCOPE = "?scope,0";

  private LoanRequestFormat() {}

  static String of(LoanRequest request) {
    StringBuilder text =
        new StringBuilder(
            request.stalledNanos() + " " + request.holdsSlot() + " " + request.mayHoldLock());
    for (Locker locker : request.lockers()) {
      text.append(' ').append(URLEncoder.encode(locker.server(), UTF_8));
      text.append(',').append(locker.sessionId());
      locker.tables().forEach(table -> text.append(',').append(URLEncoder.encode(table, UTF_8)));
    }
    return text + " " + (request.digest() == null ? SCOPE : STATEMENT + request.digest());
  }

  static LoanRequest parse(String text) {
    String[] words = text.split(" ", -1);
    String last = words[words.length - 1];
    String digest = last.startsWith(STATEMENT) ? last.substring(STATEMENT.length()) : "";
    return new LoanRequest(
        Long.parseLong(words[0]),
        Boolean.parseBoolean(words[1]),
        Boolean.parseBoolean(words[2]),
        last.equals(SCOPE) ? null : digest,
        Arrays.stream(words)
            .skip(3)
            .filter(word -> !word.startsWith("?"))
            .map(LoanRequestFormat::locker)
            .toList());
  }

  private static Locker locker(String word) {
    List<String> parts =
        Arrays.stream(word.split(",", -1)).map(part -> URLDecoder.decode(part, UTF_8)).toList();
    return new Locker(
        parts.get(0), Long.parseLong(parts.get(1)), Set.copyOf(parts.subList(2, parts.size())));
  }
}
