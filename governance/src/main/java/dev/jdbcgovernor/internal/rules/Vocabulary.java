package dev.jdbcgovernor.internal.rules;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A closed set of words, such as the keys of a queue or the command tags. Letter case and the
 * separators between words do not matter, and an unknown word is answered with the nearest one.
 */
public final class Vocabulary<T> {
  private static final int MAX_WORDS_LISTED = 12;

  private final String kind;
  private final Function<T, String> spelling;
  private final Map<String, T> byLetters = new LinkedHashMap<>();

  private Vocabulary(String kind, Collection<T> words, Function<T, String> spelling) {
    this.kind = kind;
    this.spelling = spelling;
    words.forEach(word -> byLetters.put(letters(spelling.apply(word)), word));
  }

  public static <T> Vocabulary<T> of(
      String kind, Collection<T> words, Function<T, String> spelling) {
    return new Vocabulary<>(kind, words, spelling);
  }

  public static Vocabulary<String> of(String kind, Collection<String> words) {
    return of(kind, words, Function.identity());
  }

  /** Returns the word that was meant, or throws {@link IllegalArgumentException}. */
  public T resolve(String written, String place) {
    T word = byLetters.get(letters(written));
    if (word == null) {
      throw unknown(written, place);
    }
    return word;
  }

  public IllegalArgumentException unknown(String written, String place) {
    return new IllegalArgumentException(
        "unknown %s \"%s\" in %s; %s".formatted(kind, written, place, advice(letters(written))));
  }

  /** Returns whether two spellings are of one word. */
  public static boolean isSameWord(String one, String other) {
    return letters(one).equals(letters(other));
  }

  /** Returns the word that is most like this one, or null if there is no word. */
  @Nullable String nearest(String written) {
    return byLetters.isEmpty()
        ? null
        : spelling.apply(requireNonNull(byLetters.get(nearestLetters(letters(written)))));
  }

  private String nearestLetters(String letters) {
    Comparator<String> completionsFirst = comparing(word -> !word.startsWith(letters));
    return Collections.min(
        byLetters.keySet(), completionsFirst.thenComparingInt(word -> editDistance(letters, word)));
  }

  private String advice(String letters) {
    if (byLetters.isEmpty()) {
      return "there is none";
    }
    String nearest = nearestLetters(letters);
    boolean looksLikeTypo = editDistance(letters, nearest) <= (letters.length() + 1) / 2;
    if (looksLikeTypo || byLetters.size() > MAX_WORDS_LISTED) {
      return "did you mean \"" + spelling.apply(requireNonNull(byLetters.get(nearest))) + "\"?";
    }
    return "expected one of "
        + String.join(", ", byLetters.values().stream().map(spelling).toList());
  }

  private static String letters(String word) {
    var letters = new StringBuilder(word.length());
    word.chars().filter(c -> " _-\"".indexOf(c) < 0).forEach(c -> letters.append((char) c));
    return Normalizer.normalize(letters, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
  }

  /** Levenshtein distance, keeping one row of the table. */
  private static int editDistance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
