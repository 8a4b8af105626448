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
 * session.
 */
final class LoanRequestFormat {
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
    return text.toString();
  }

  static LoanRequest parse(String text) {
    String[] words = text.split(" ", -1);
    return new LoanRequest(
        Long.parseLong(words[0]),
        Boolean.parseBoolean(words[1]),
        Boolean.parseBoolean(words[2]),
        Arrays.stream(words).skip(3).map(LoanRequestFormat::locker).toList());
  }

  private static Locker locker(String word) {
    List<String> parts =
        Arrays.stream(word.split(",", -1)).map(part -> URLDecoder.decode(part, UTF_8)).toList();
    return new Locker(
        parts.get(0), Long.parseLong(parts.get(1)), Set.copyOf(parts.subList(2, parts.size())));
  }
}
