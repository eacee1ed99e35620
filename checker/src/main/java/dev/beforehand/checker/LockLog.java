package dev.beforehand.checker;

import dev.beforehand.histories.History;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The requests and holds of one lock in a history. Each process's entries are in its own order.
 *
 * @param key the lock's name, if the history gives one
 * @param requests the calls of acquire, but for those that re-enter, upgrade or downgrade a hold
 * @param permits how many holds it allows at once, or 0 if the history does not say
 * @param readWrite whether some acquire gives a mode, which makes those without one exclusive
 * @param unclearRelease the first release that gives no mode although its process holds the lock in
 *     both, or {@link History#NONE}. It ends both holds, so that neither is taken as too long
 */
public record LockLog(
    @Nullable String key,
    List<Operation> requests,
    List<Hold> holds,
    int permits,
    boolean readWrite,
    int unclearRelease) {

  /** The lock as a sentence names it. */
  public String name() {
    return Phrases.lock(key);
  }

  /** Whether the lock has neither modes nor permits. */
  public boolean isMutex() {
    return !readWrite && permits == 0;
  }

  /** Whether each acquire takes one of the permits, even one by a process that has some. */
  public boolean isSemaphore() {
    return !readWrite && permits > 0;
  }

  /** Whether no other process may hold the lock during this hold. */
  public boolean isExclusive(Hold hold) {
    return isSemaphore() ? permits == 1 : !hold.shared();
  }

  /** Whether this is one of the holds of which there may be only {@link #permits} at once. */
  public boolean takesPermit(Hold hold) {
    return permits > 0 && (!readWrite || hold.shared());
  }
}
