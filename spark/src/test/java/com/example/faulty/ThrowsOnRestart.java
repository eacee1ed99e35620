package com.example.faulty;

import dev.beforehand.impl.Context;

/** A protocol with a handler that throws. */
public final class ThrowsOnRestart extends SoleHolder {
  @Override
  public Integer onRestart(Integer before, Context<String> context) {
    throw new IllegalStateException("cannot recover");
  }
}
