package dev.beforehand.checker.linear.models;

import dev.beforehand.checker.linear.Call;
import dev.beforehand.histories.Event;
import org.jspecify.annotations.Nullable;

/**
 * The model {@code mutex}: a lock that anyone may release, as in Knossos. The state says whether it
 * is held, and an action whether it acquires.
 */
public final class MutexModel extends BuiltInModel<Boolean, Boolean> {
  MutexModel() {
    super("mutex", null, Event.ACQUIRE, Event.RELEASE);
  }

  @Override
  public Boolean initial() {
    return false;
  }

  @Override
  Boolean parse(Call call) {
    return call.f().equals(Event.ACQUIRE);
  }

  @Override
  public @Nullable Boolean step(Boolean held, Boolean acquires) {
    return held.equals(acquires) ? null : acquires;
  }

  @Override
  public String describe(Boolean held) {
    return held ? "the lock is held" : "the lock is free";
  }

  @Override
  public String refusal(Boolean held, Boolean acquires) {
    return held ? "no release is left that could free it" : "no acquire is left that could take it";
  }
}
