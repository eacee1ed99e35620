package dev.beforehand.harness.cli;

import dev.beforehand.checker.Verdict;
import java.util.List;

/** The exit statuses. */
final class ExitStatus {
  static final int HOLDS = 0;
  static final int VIOLATED = 1;
  static final int BAD_INPUT = 2;
  static final int UNKNOWN = 3;
  static final int FAILED = 4;

  private static final List<Integer> WEAKEST_FIRST =
      List.of(HOLDS, UNKNOWN, VIOLATED, BAD_INPUT, FAILED);

  private ExitStatus() {}

  static int of(Verdict verdict) {
    return switch (verdict) {
      case HOLDS -> HOLDS;
      case VIOLATED -> VIOLATED;
      case UNKNOWN -> UNKNOWN;
    };
  }

  /** The status of two jobs together. */
  static int worse(int a, int b) {
    return WEAKEST_FIRST.indexOf(a) >= WEAKEST_FIRST.indexOf(b) ? a : b;
  }
}
