package dev.jdbcgovernor.internal.admission;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The claims that one queue has made in its fleet, by their numbers and by their permits. */
final class Claims {
  /**
   * Numbers are never repeated, so that a late answer cannot be taken for that of a newer claim.
   */
  private static final AtomicLong NUMBERS = new AtomicLong();

  /** A numbered request to the fleet. It waits there or has a slot, until it is dropped. */
  static final class Claim {
    final long number = NUMBERS.incrementAndGet();
    Permit permit;
    boolean answered;
    boolean granted;

    /** Its slot is lent through the fleet, or is on offer. */
    boolean offered;

    /** Its slot is borrowed from an idle holder in another JVM. */
    boolean guessed;

    long nextLoanRequest;

    private Claim(Permit permit) {
      this.permit = permit;
      this.nextLoanRequest = permit.since;
    }
  }

  private final Map<Permit, Claim> byPermit = new HashMap<>();
  private final Map<Long, Claim> byNumber = new HashMap<>();

  Claim create(Permit permit) {
    Claim claim = new Claim(permit);
    byPermit.put(permit, claim);
    byNumber.put(claim.number, claim);
    return claim;
  }

  @Nullable Claim of(Permit permit) {
    return byPermit.get(permit);
  }

  @Nullable Claim numbered(long number) {
    return byNumber.get(number);
  }

  /** The claim that a holder's slot rests on, which is that of the first permit in its chain. */
  Claim behind(Permit holder) {
    return requireNonNull(byPermit.get(holder.chain().get(0)));
  }

  /** Gives the claim to that permit. Any claim that the permit had goes to the former owner. */
  void swap(Claim claim, Permit permit) {
    Permit former = claim.permit;
    byPermit.remove(former);
    Claim other = byPermit.put(permit, claim);
    claim.permit = permit;
    if (other != null) {
      other.permit = former;
      byPermit.put(former, other);
    }
  }

  void remove(Claim claim) {
    byPermit.remove(claim.permit);
    byNumber.remove(claim.number);
  }
}
