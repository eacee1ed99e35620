package dev.beforehand.explore;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.process.ProtocolActivity;
import dev.beforehand.explore.system.ExploredRun;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What an exhaustive search found.
 *
 * @param answers for each property, and for {@link Checker#HANDLERS} if one failed
 * @param states those of the main search of the first scope
 * @param depth in that search, every run of up to this many steps was tried
 * @param tables the scopes on which the answers rest
 */
public record ExplorationResult(
    Map<String, PropertyAnswer> answers,
    long states,
    int depth,
    List<ScopeTable> tables,
    ProtocolActivity activity) {

  /**
   * Some scopes in words.
   *
   * @param title says what they share
   * @param rows for each, its other bounds, its states, and what cut it off or was found in it
   */
  public record ScopeTable(String title, List<List<String>> rows) {
    @Override
    public String toString() {
      return rows.stream()
          .map(row -> row.get(0) + " (" + row.get(2) + ")")
          .collect(Collectors.joining("; ", title + ": ", ""));
    }
  }

  /** The tables in one line. */
  public String bounds() {
    return tables.stream().map(ScopeTable::toString).collect(Collectors.joining(". "));
  }

  /**
   * The answer for one property. The search never says violated by itself: it gives a run.
   *
   * @param finding what stands if there is no counterexample, or the history checker rejects it
   * @param suspect whether it is unknown because of runs that may be violations, so that no proof
   *     for a smaller scope should stand
   */
  public record PropertyAnswer(
      Finding finding, @Nullable Counterexample counterexample, boolean suspect) {
    static PropertyAnswer unknown(String reason) {
      return new PropertyAnswer(Finding.unknown(reason), null, false);
    }

    boolean holds() {
      return finding.verdict() == Verdict.HOLDS;
    }
  }

  /**
   * A shortest run that breaks a property.
   *
   * @param settled whether nothing more is obliged to happen after it
   * @param claim what is wrong at its end, where a replay may not show that
   */
  public record Counterexample(ExploredRun run, boolean settled, @Nullable String claim) {}
}
