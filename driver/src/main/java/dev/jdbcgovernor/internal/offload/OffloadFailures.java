package dev.jdbcgovernor.internal.offload;

import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells the errors that come of where a statement ran from those that it would meet anywhere. */
final class OffloadFailures {
  /** A lost connection or a shutdown. The numbers are H2's. */
  private static final Pattern DOWN = Pattern.compile("08.*|57P0[123]|90067|90098|90121");

  /** A conflict with recovery, a write, what a standby cannot do, and a lack of resources. */
  private static final Pattern CANNOT_RUN_IT =
      Pattern.compile("40001|40P01|57P0.|25006|90097|0A000|55000|5[38]...");

  /** A name or a right that has not been replicated yet, or a temporary table made unseen. */
  private static final Pattern LACKS_SOMETHING =
      Pattern.compile("3F000|42(P01|703|704|883|501|S0[234]|S22)");

  /** MariaDB's and MySQL's codes for a server that is read-only, which have no SQLState. */
  private static final Set<Integer> READ_ONLY_SERVER = Set.of(1290, 1836);

  private OffloadFailures() {}

  static boolean meansDown(SQLException failure) {
    return matches(DOWN, failure);
  }

  static boolean maySucceedLocally(SQLException failure) {
    return meansDown(failure)
        || matches(CANNOT_RUN_IT, failure)
        || matches(LACKS_SOMETHING, failure)
        || READ_ONLY_SERVER.contains(failure.getErrorCode());
  }

  static boolean isCancellation(SQLException failure) {
    return "57014".equals(failure.getSQLState());
  }

  private static boolean matches(Pattern states, SQLException failure) {
    return states.matcher(String.valueOf(failure.getSQLState())).matches();
  }
}
