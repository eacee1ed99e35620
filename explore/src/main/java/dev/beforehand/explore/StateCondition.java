package dev.beforehand.explore;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.nodes.NodeState;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A property of the states of all processes at one moment. A history does not hold the states, so
 * it is judged by what sees them: the simulator and the model checker.
 *
 * @param className the user's class, if its name is enough to make the test again
 */
public record StateCondition(
    String name, Kind kind, Predicate<List<ProcessState>> test, @Nullable String className)
    implements Property {

  /** What is asked of the test. */
  public enum Kind {
    /** It is true in every state. */
    INVARIANT,
    /** It is true in some state. It is never violated: if no state is found, it is unknown. */
    REACHABLE
  }

  /** Whether the property is a condition that some run must reach. */
  public static boolean isReachability(Property property) {
    return property instanceof StateCondition condition && condition.kind == Kind.REACHABLE;
  }

  /**
   * Applies the test to processes that have all started.
   *
   * @throws InputException if it throws
   */
  public boolean isTrueOf(List<ProcessState> processes) {
    for (ProcessState process : processes) {
      // A threaded node has no state to judge until its create has returned.
      if (NodeState.isStarting(process.state())) {
        return kind == Kind.INVARIANT;
      }
    }
    try {
      return test.test(processes);
    } catch (RuntimeException | AssertionError | StackOverflowError | LinkageError e) {
      throw new InputException(title() + " threw " + e);
    }
  }

  /** The condition as a sentence names it. */
  public String title() {
    return (kind == Kind.INVARIANT ? "the invariant '" : "the condition '") + name + "'";
  }

  @Override
  public boolean isSafety() {
    return kind == Kind.INVARIANT;
  }

  @Override
  public boolean readsMessages(boolean timed) {
    return false;
  }

  @Override
  public Finding check(Analysis analysis) {
    return Finding.unknown(
        "the states of the processes were not seen: only the simulator and the model checker see them");
  }
}
