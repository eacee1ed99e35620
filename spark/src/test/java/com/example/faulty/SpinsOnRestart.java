package com.example.faulty;

import dev.beforehand.impl.Context;

/** A protocol with a handler that never returns, even if its thread is interrupted. */
public final class SpinsOnRestart extends SoleHolder {
  @Override
  public Integer onRestart(Integer before, Context<String> context) {
    while (true) {
      Thread.onSpinWait();
    }
  }
}
