package dev.jdbcgovernor.internal.admission;

import dev.jdbcgovernor.internal.fleet.LoanRequest;
import java.util.List;

/** Sees waiters in other JVMs as the holders of this one must. */
public interface RemoteWaiters {
  /** One for each plea. They share what the database says, so they are for use at once. */
  List<WaiterLocks> of(List<LoanRequest> pleas);
}
