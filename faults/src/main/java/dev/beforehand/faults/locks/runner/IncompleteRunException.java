package dev.beforehand.faults.locks.runner;

/** A run cannot go on as planned, so it cannot show that anything holds. */
public final class IncompleteRunException extends RuntimeException {
  public IncompleteRunException(String reason) {
    super(reason);
  }
}
