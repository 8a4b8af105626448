package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.fleet.LoanRequest;
import java.util.List;

/** Compares the locks of waiters in other JVMs with the holders in this JVM. */
public interface RemoteWaiters {
  /**
   * Returns one for each request. They share what the database says, so they are for use at once.
   */
  List<WaiterLocks> of(List<LoanRequest> requests);
}
