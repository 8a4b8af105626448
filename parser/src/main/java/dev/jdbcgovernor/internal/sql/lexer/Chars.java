package dev.jdbcgovernor.internal.sql.lexer;

/** Character classes, and the scanning that is the same in every dialect. */
final class Chars {
  private static final int LETTER = 1;
  private static final int DIGIT = 2;
  private static final int DOLLAR = 4;
  private static final int OPERATOR = 8;
  private static final byte[] ASCII = new byte[128];

  static {
    mark("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", LETTER);
    mark("0123456789", DIGIT);
    mark("$", DOLLAR);
    mark("+-*/<>=~!@#%^&|", OPERATOR);
  }

  private Chars() {}

  private static void mark(String chars, int type) {
    for (int i = 0; i < chars.length(); i++) {
      ASCII[chars.charAt(i)] = (byte) type;
    }
  }

  static boolean startsWord(char c) {
    return c < ASCII.length ? ASCII[c] == LETTER : !isSpace(c);
  }

  static boolean continuesWord(char c) {
    return c < ASCII.length ? (ASCII[c] & (LETTER | DIGIT | DOLLAR)) != 0 : !isSpace(c);
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isOperator(char c) {
    return c < ASCII.length && ASCII[c] == OPERATOR;
  }

  /** Control characters, the no-break and ideographic spaces, and the byte order mark count. */
  static boolean isSpace(char c) {
    return c <= ' ' || c == 0xA0 || c == 0x3000 || c == 0xFEFF;
  }

  /** Folds ASCII only, which no locale or Unicode release can change. */
  static char lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char) (c + ('a' - 'A')) : c;
  }

  /** Whether the text, which must be long enough, has the lower-case word there in any case. */
  static boolean matchesLowerCase(String text, int offset, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (lower(text.charAt(offset + i)) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** The character at the offset, or NUL past the end. */
  static char at(String text, int offset) {
    return offset < text.length() ? text.charAt(offset) : '\0';
  }

  static int endOfDigits(String text, int from) {
    int i = from;
    while (isDigit(at(text, i))) {
      i++;
    }
    return i;
  }

  /** Past a number such as {@code 1_000}, {@code .5}, {@code 1.5e-3} or {@code 0xFF}. */
  static int endOfNumber(String text, int from) {
    if (at(text, from) == '0'
        && "xob".indexOf(lower(at(text, from + 1))) >= 0
        && Character.digit(at(text, from + 2), 16) >= 0) {
      return endOfDigitGroups(text, from + 2, 16);
    }
    int i = endOfDigitGroups(text, from, 10);
    if (at(text, i) == '.') {
      i = endOfDigitGroups(text, i + 1, 10);
    }
    if (lower(at(text, i)) == 'e') {
      int exponent = at(text, i + 1) == '+' || at(text, i + 1) == '-' ? i + 2 : i + 1;
      return isDigit(at(text, exponent)) ? endOfDigits(text, exponent) : i;
    }
    return i;
  }

  private static int endOfDigitGroups(String text, int from, int radix) {
    int i = from;
    while (Character.digit(at(text, at(text, i) == '_' ? i + 1 : i), radix) >= 0) {
      i++;
    }
    return i;
  }
}
