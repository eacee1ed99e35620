package dev.beforehand.harness;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;

/** A protocol that does what another does, for a test to plant a bug in one method. */
class Altered<S, M> implements Protocol<S, M> {
  private final Protocol<S, M> sound;

  Altered(Protocol<S, M> sound) {
    this.sound = sound;
  }

  @Override
  public S initial(Context<M> context) {
    return sound.initial(context);
  }

  @Override
  public S onRequest(S state, Context<M> context) {
    return sound.onRequest(state, context);
  }

  @Override
  public S onRelease(S state, Context<M> context) {
    return sound.onRelease(state, context);
  }

  @Override
  public S onMessage(S state, Received<M> received, Context<M> context) {
    return sound.onMessage(state, received, context);
  }

  @Override
  public S onTimer(S state, String timer, Context<M> context) {
    return sound.onTimer(state, timer, context);
  }

  @Override
  public S onRestart(S before, Context<M> context) {
    return sound.onRestart(before, context);
  }

  @Override
  public Traits traits() {
    return sound.traits();
  }
}
