package dev.jdbcgovernor.internal.queue;

import dev.jdbcgovernor.internal.fleet.Plea;
import java.util.List;

/** Sees waiters in other JVMs as the holders of this one must. */
public interface RemoteHoldings {
  /** One for each plea. They share what the database says, so they are for use at once. */
  List<Holdings> of(List<Plea> pleas);
}
