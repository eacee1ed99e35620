package dev.beforehand.faults.services.cuts;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Disruption;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.services.session.ServiceSession;
import java.util.concurrent.Future;
import java.util.function.Function;

/** The fault of one case, which strikes a call of the first client, the victim. */
public sealed interface CaseFault permits CutFault, FailoverFault {
  /**
   * The fault of this case.
   *
   * @param byShape whether to know an exchange by the look of its request, and not by its number
   *     alone
   */
  static CaseFault of(
      Disruption disruption,
      ServiceSession<?> session,
      ExchangeCutter cutter,
      Rehearsal rehearsal,
      boolean byShape) {
    Function<Cut, CutFault> cutFault =
        cut -> new CutFault(cut, session, cutter, rehearsal, byShape);
    return disruption instanceof Cut cut
        ? cutFault.apply(cut)
        : new FailoverFault((Failover) disruption, session, rehearsal, cutFault);
  }

  /** Gets ready for the victim's call, which comes next. */
  void arm() throws InterruptedException;

  /**
   * Waits until the fault has struck and, for a failover, another server has taken over. Tells
   * whether it has; if not, it never will.
   */
  boolean strike(Future<?> call) throws InterruptedException;

  /** Heals the fault, if it is in force. */
  void heal();

  /** Records no more traffic, as the victim is about to make calls that were not cut. */
  void stopTelling();
}
