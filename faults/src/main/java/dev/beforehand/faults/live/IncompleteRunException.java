package dev.beforehand.faults.live;

/**
 * A run cannot go on as planned. What it has recorded may still show a violation, but cannot show
 * that a property holds.
 */
public final class IncompleteRunException extends RuntimeException {
  public IncompleteRunException(String reason) {
    super(reason);
  }
}
