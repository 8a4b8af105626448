package dev.jdbcgovernor.internal.util;

import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * Java 17 keeps a strong reference to the last record type for which it has built {@code equals},
 * {@code hashCode} or {@code toString}, in the {@code asTypeCache} of a static method handle. If
 * that record is ours, an undeployed application's class loader cannot be collected.
 */
public final class RecordCaches {
  private RecordCaches() {}

  /** Has the JDK build those methods for one of its own types, which then replaces ours. */
  public static void clear() {
    if (Runtime.version().feature() > 17) {
      return;
    }
    try {
      MethodHandles.Lookup lookup = MethodHandles.publicLookup();
      MethodHandle getter =
          lookup.findVirtual(String.class, "toString", MethodType.methodType(String.class));
      for (String method : List.of("equals", "hashCode", "toString")) {
        ObjectMethods.bootstrap(lookup, method, MethodHandle.class, String.class, "text", getter);
      }
    } catch (VirtualMachineError e) {
      throw e;
    } catch (Throwable e) {
      Log.write(Level.DEBUG, "Could not clear the JDK's caches for records: " + Log.codeOf(e));
    }
  }
}
