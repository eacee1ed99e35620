package dev.beforehand.checker;

import dev.beforehand.histories.History;

/**
 * One process's hold of a lock, with any holds nested in it.
 *
 * @param request the acquire that began it
 * @param end the call of release or the crash that ended it, or {@link History#NONE}
 * @param crashed whether a crash ended it
 * @param shared whether it is in shared mode. A process that upgrades or downgrades has a hold in
 *     each mode
 */
public record Hold(Operation request, int end, boolean crashed, boolean shared) {

  /** The same hold with another end. */
  public Hold endedAt(int event, boolean byCrash) {
    return new Hold(request, event, byCrash, shared);
  }

  /** The event at which the acquire returned. */
  public int grant() {
    return request.end();
  }

  /** Whether the hold lasts to the end of the history. */
  public boolean isOpen() {
    return end == History.NONE;
  }
}
