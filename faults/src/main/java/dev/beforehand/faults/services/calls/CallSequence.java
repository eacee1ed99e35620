package dev.beforehand.faults.services.calls;

import org.jspecify.annotations.Nullable;

/** The calls of one case, around the one of the first client that the fault strikes. */
interface CallSequence {
  /** The client that calls during the fault, or reads after it. */
  int RIVAL = 1;

  /** The calls before the fault. */
  void before() throws InterruptedException;

  /** Makes the call that is struck, once. */
  void target(@Nullable String operation) throws InterruptedException;

  /** The rival's calls while the fault lasts. They may fail. */
  void meanwhile() throws InterruptedException;

  /** The calls once the fault has healed and the call that it struck has ended. */
  void after() throws InterruptedException;
}
