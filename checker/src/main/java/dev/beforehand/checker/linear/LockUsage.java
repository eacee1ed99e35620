package dev.beforehand.checker.linear;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whether a history's processes re-enter locks or release those of others, which tells what kind of
 * lock it is about.
 *
 * @param reentrantAcquire the first acquire that succeeded for a process that already held the lock
 * @param foreignRelease the first release that may have succeeded for a process that had not taken
 *     the lock
 */
public record LockUsage(@Nullable Operation reentrantAcquire, @Nullable Operation foreignRelease) {

  /** The process and the lock of a call, as one text. */
  public static String holder(History history, Operation call) {
    return history.process(call.invoke()) + "/" + call.key();
  }

  /** The grants that no release follows, each with its holder's next acquire or else none. */
  public static Map<Operation, Integer> unreleased(Analysis analysis) {
    Map<String, Operation> latest = new HashMap<>();
    Map<Operation, Integer> grants = new LinkedHashMap<>();
    for (Operation call : analysis.operations()) {
      if (call.f().equals(Event.RELEASE)) {
        grants.remove(latest.remove(holder(analysis.history(), call)));
      } else if (call.f().equals(Event.ACQUIRE) && call.isOk()) {
        grants.replace(latest.put(holder(analysis.history(), call), call), call.invoke());
        grants.put(call, History.NONE);
      }
    }
    return grants;
  }

  public static LockUsage of(Analysis analysis) {
    record Holder(int process, @Nullable String key) {}
    Map<Holder, Integer> depths = new HashMap<>();
    Operation reentry = null;
    Operation handover = null;
    for (Operation call : analysis.operations()) {
      Holder holder = new Holder(analysis.history().process(call.invoke()), call.key());
      int depth = depths.getOrDefault(holder, 0);
      if (call.f().equals(Event.ACQUIRE) && call.isOk()) {
        reentry = reentry == null && depth > 0 ? call : reentry;
        depths.put(holder, depth + 1);
      } else if (call.f().equals(Event.RELEASE) && call.outcome() != Operation.Outcome.FAIL) {
        handover = handover == null && depth == 0 ? call : handover;
        depths.put(holder, Math.max(0, depth - 1));
      }
    }
    return new LockUsage(reentry, handover);
  }
}
