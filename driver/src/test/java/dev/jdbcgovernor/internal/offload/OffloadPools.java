package dev.jdbcgovernor.internal.offload;

import dev.jdbcgovernor.internal.admission.AdmissionQueue;
import java.util.List;

/** Lets tests in other packages look at the pools of second endpoints that are open. */
public final class OffloadPools {
  private OffloadPools() {}

  public static List<AdmissionQueue> queues() {
    return OffloadPool.OPEN.values().stream().map(OffloadPool::queue).toList();
  }
}
