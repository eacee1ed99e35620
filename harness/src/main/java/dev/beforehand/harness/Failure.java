package dev.beforehand.harness;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Violation;
import dev.beforehand.histories.History;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A run in which a property was violated.
 *
 * @param result the history to show, judged
 * @param excuses the protocol's assumptions that a fault in this history broke, and that the
 *     property rests on
 * @param replayFile gives the bytes of the file that replays the history, if it was simulated
 * @param unshrunk the history that was first found, if the one to show was shrunk from it
 * @param seed the seed that first found it, if a seed did
 */
public record Failure(
    String property,
    Result result,
    List<String> excuses,
    @Nullable Supplier<byte[]> replayFile,
    @Nullable History unshrunk,
    @Nullable Long seed) {

  /**
   * The failure of a history that was recorded from outside, and so cannot be shrunk or replayed.
   */
  public static Failure recorded(String property, Result result, @Nullable Long seed) {
    return new Failure(property, result, List.of(), null, null, seed);
  }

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

  /** The names of the kinds of fault that took effect in the history. */
  public Set<String> faults() {
    return history().faults().stream()
        .map(placed -> placed.fault().kind())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
