package dev.beforehand.faults.locks.runner;

/**
 * A real-lock run cannot go on as planned. What it has recorded may still show a violation, but
 * cannot show that a property holds.
 */
final class IncompleteRunException extends RuntimeException {
  IncompleteRunException(String reason) {
    super(reason);
  }
}
