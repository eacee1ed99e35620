package dev.beforehand.harness.explore;

/** Settings that the model checker's tests share. */
final class Explorations {
  private Explorations() {}

  /** An exploration that widens no bound. */
  static Exploration firstScope() {
    return new Exploration().budget(0);
  }
}
