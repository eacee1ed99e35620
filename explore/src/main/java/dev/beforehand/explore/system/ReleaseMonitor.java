package dev.beforehand.explore.system;

import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.store.SuccessorBuffer;

/**
 * Watches for a grant that does not follow from the latest release. Without timers no such watch is
 * needed: two holds that happened-before does not order overlap in another interleaving. With them,
 * that interleaving may have more early timers than the bounds allow.
 */
final class ReleaseMonitor {
  private static final int MARK = 1;

  private final StateSchema schema;
  private final SuccessorBuffer draft;

  ReleaseMonitor(StateSchema schema, SuccessorBuffer draft) {
    this.schema = schema;
    this.draft = draft;
  }

  /** Judges a step before it sends, and returns the marks of its messages. */
  int begin(int process, int carried, boolean releases, boolean grants) {
    // No process is informed until the first release.
    int informed = draft.get(schema.informed);
    if (releases) {
      draft.unmarkMessages(MARK);
      informed = 1 << process;
    } else if (carried == MARK) {
      informed |= 1 << process;
    }
    draft.set(schema.informed, informed);
    boolean knows = (informed & 1 << process) != 0;
    if (grants && informed != 0 && !knows) {
      draft.observe(Observation.TWO_HOLDERS.bit);
    }
    return knows ? MARK : 0;
  }
}
