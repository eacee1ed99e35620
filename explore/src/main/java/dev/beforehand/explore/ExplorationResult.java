package dev.beforehand.explore;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.faults.run.Move;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an exhaustive search found.
 *
 * @param answers for each property and invariant, and for {@link Checker#HANDLERS} if one failed
 * @param depth every run of up to this many steps was tried
 * @param bounds the bounds in words
 */
public record ExplorationResult(
    Map<String, PropertyAnswer> answers, long states, int depth, String bounds) {

  /**
   * The answer for one property. The search never says violated by itself: it gives a run.
   *
   * @param finding what stands if there is no counterexample, or the history checker rejects it
   */
  public record PropertyAnswer(Finding finding, @Nullable Counterexample counterexample) {}

  /**
   * A shortest run that breaks a property. Its moves have no times.
   *
   * @param settled whether nothing more is obliged to happen after it
   * @param claim what is wrong at its end, where a history cannot show that
   */
  public record Counterexample(List<Move> moves, boolean settled, @Nullable String claim) {}
}
