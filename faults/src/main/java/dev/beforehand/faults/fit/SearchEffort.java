package dev.beforehand.faults.fit;

import dev.beforehand.faults.run.StepKinds;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.impl.step.Input;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * How a protocol's seeds are divided between planned and reactive faults, and how many it deserves.
 * All of it is counted in the steps of pilot runs, and so is the same on any machine.
 *
 * @param reactiveShare the share of the seeds that get reactive faults
 * @param plannedSteps about how many steps a seed with planned faults takes, with its dry runs
 * @param meanSteps the same for any seed
 * @param wantedRuns how many seeds its reactive faults call for, if they cost nothing
 */
public record SearchEffort(
    double reactiveShare, double plannedSteps, double meanSteps, long wantedRuns) {
  // The shares of the work that go to reactive faults. They stay well below all of it, since the
  // bugs that only planned faults show take so much longer to find.
  private static final double WORK_WITH_DATA = 0.6;
  private static final double WORK_WITH_RECOVERY = 0.35;
  private static final double LEAST_WORK = 0.15;
  private static final int RUNS_FOR_EACH_PAIR_OF_KINDS = 20;

  /** The effort for a search that has no reactive faults. */
  static SearchEffort planned(double steps) {
    return new SearchEffort(0, steps, steps, 0);
  }

  /**
   * The effort that pilot runs with reactive faults call for. A bug that takes several faults needs
   * state that outlives one: stored data, or a recovery by timer or from a restart. It is the
   * harder to hit the more kinds of step there are for one fault to strike, and then for another.
   */
  static SearchEffort of(double plannedSteps, List<List<TracedStep>> pilots, boolean servesData) {
    Set<Integer> kinds = new HashSet<>();
    boolean deep = servesData;
    for (List<TracedStep> pilot : pilots) {
      for (TracedStep step : pilot) {
        kinds.add(StepKinds.of(step.step()));
        deep |= step.input() instanceof Input.Timer || step.input() == Input.Simple.RESTART;
      }
    }
    double reactiveSteps =
        Math.max(usualLength(pilots.stream().map(List::size).toList()), plannedSteps);
    double work = servesData ? WORK_WITH_DATA : deep ? WORK_WITH_RECOVERY : LEAST_WORK;
    double meanSteps = 1 / (work / reactiveSteps + (1 - work) / plannedSteps);
    double share = work * meanSteps / reactiveSteps;
    double wanted = (double) RUNS_FOR_EACH_PAIR_OF_KINDS * kinds.size() * kinds.size() / share;
    return new SearchEffort(share, plannedSteps, meanSteps, deep ? (long) wanted : 0);
  }

  /**
   * The mean, in which no pilot counts for more than a few times the median. A bug can keep a rare
   * run going to its limit, and one such pilot would take most seeds from the search for that bug.
   */
  static double usualLength(List<Integer> lengths) {
    int median = lengths.stream().sorted().toList().get(lengths.size() / 2);
    return lengths.stream()
        .mapToInt(length -> Math.min(length, 4 * median))
        .average()
        .orElseThrow();
  }
}
