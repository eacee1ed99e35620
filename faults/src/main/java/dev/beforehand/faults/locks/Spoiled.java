package dev.beforehand.faults.locks;

/** A run cannot go on as planned, so it cannot show that anything holds. */
final class Spoiled extends RuntimeException {
  Spoiled(String reason) {
    super(reason);
  }
}
