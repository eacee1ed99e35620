package dev.beforehand.harness;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Violation;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.histories.History;
import dev.beforehand.impl.Traits;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A run in which a property was violated.
 *
 * @param result the history to show, judged
 * @param schedule what replays that history, unless it came from real processes
 * @param unshrunk the history that was first found, if the one to show was shrunk from it
 * @param seed the seed that first found it, if a seed did
 */
public record Failure(
    String property,
    Result result,
    @Nullable Schedule schedule,
    @Nullable History unshrunk,
    @Nullable Long seed) {

  public History history() {
    return result.history();
  }

  public Finding finding() {
    return requireNonNull(result.findings().get(property));
  }

  /** The first violation of the property. */
  public Violation violation() {
    return finding().violations().get(0);
  }

  /** The kinds of fault that took effect in the history. */
  public Set<String> faults() {
    return kindsOf(history());
  }

  /** What went wrong around the protocol, by the names that {@link Traits#assumes} takes. */
  Set<String> faultConditions() {
    Set<String> names = faults();
    if (new Run(history(), schedule, null).lostMajority()) {
      names.add(Traits.NO_MAJORITY);
    }
    return names;
  }

  public static Set<String> kindsOf(History history) {
    Set<String> kinds = new TreeSet<>();
    history.faults().forEach(placed -> kinds.add(placed.fault().kind()));
    return kinds;
  }
}
