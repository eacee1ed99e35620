package dev.beforehand.faults.locks.runner;

/** A run cannot go on as planned, so it cannot show that anything holds. */
final class IncompleteRunException extends RuntimeException {
  IncompleteRunException(String reason) {
    super(reason);
  }
}
