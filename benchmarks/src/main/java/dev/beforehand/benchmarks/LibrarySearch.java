package dev.beforehand.benchmarks;

import dev.beforehand.harness.Beforehand;

/** {@code LibrarySearch PROTOCOL FAULT RUNS} makes the call that a JUnit test makes. */
final class LibrarySearch {
  private LibrarySearch() {}

  public static void main(String[] args) {
    Beforehand.test(args[0]).faults(args[1]).runs(Long.parseLong(args[2])).assertNotViolated();
  }
}
