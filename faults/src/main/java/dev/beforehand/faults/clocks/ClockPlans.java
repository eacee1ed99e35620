package dev.beforehand.faults.clocks;

import static dev.beforehand.histories.util.Durations.MICROSECOND;
import static dev.beforehand.histories.util.Durations.MILLISECOND;
import static dev.beforehand.histories.util.Durations.SECOND;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.clocks.ClockStep.Kind;
import dev.beforehand.faults.run.PhysicalStart;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Draws the plan of a clock's run from each seed. Most steps of one run have the same length, so
 * that a step back and a wait or a restart cancel, and the clock shows a time again.
 *
 * @param messages whether the processes send each other stamps
 */
public record ClockPlans(int nodes, Set<FaultKind> faults, boolean messages) {
  /** The kinds of fault that can be asked for. Bursts, races and late messages are in any plan. */
  public static final Set<FaultKind> FAULTS = Set.of(FaultKind.SKEW, FaultKind.RESTART);

  /** The most bits of a counter that a burst fills. */
  public static final int MAX_COUNTER_BITS = 18;

  /** No JVM is back sooner, and a clock may count on that. */
  public static final long LEAST_DOWNTIME_NANOS = 100 * MILLISECOND;

  /** A library's own threads run while time passes, so longer stretches are steps of the clock. */
  static final long LONGEST_WAIT_NANOS = 20 * SECOND;

  // What a busy machine does to a thread with no fault.
  private static final long LONGEST_HOLD_UP_NANOS = 100 * MILLISECOND;

  public ClockPlan generate(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Draw draw = new Draw(random);
    int rounds = 3 + random.nextInt(8);
    int burstRound = random.nextInt(rounds);
    int bits = counterBits(seed, random);
    for (int round = 0; round < rounds; round++) {
      if (round == burstRound && bits > 0) {
        draw.burst(bits);
      } else {
        draw.calls();
      }
      for (int i = round == rounds - 1 ? 0 : 1 + random.nextInt(2); i > 0; i--) {
        draw.disturbance();
      }
    }
    // Early in a millisecond, so that the first steps share one.
    long start = PhysicalStart.presentDay(seed) + random.nextLong(500 * MICROSECOND);
    return new ClockPlan(random.nextLong(), start, draw.steps);
  }

  /** Long bursts cost the most, so they come at fixed intervals of seeds. 0 is no burst. */
  private static int counterBits(long seed, SplittableRandom random) {
    if (seed % 64 == 0) {
      return MAX_COUNTER_BITS;
    }
    if (seed % 16 == 0) {
      return seed % 32 == 0 ? 16 : random.nextInt(13, 17);
    }
    return random.nextBoolean() ? 0 : List.of(4, 6, 8, 8, 10, 10, 12, 12).get(random.nextInt(8));
  }

  /** The steps of one plan, as they are drawn. */
  private final class Draw {
    private final SplittableRandom random;
    private final long length;
    private final List<ClockStep> steps = new ArrayList<>();

    Draw(SplittableRandom random) {
      this.random = random;
      this.length = anyLength();
    }

    private long anyLength() {
      return switch (random.nextInt(8)) {
        case 0 -> logUniform(MICROSECOND, MILLISECOND);
        case 1 -> MILLISECOND;
        case 2, 3 -> logUniform(LONGEST_WAIT_NANOS, PhysicalStart.LONGEST_STEP_NANOS);
        default -> logUniform(MILLISECOND, LONGEST_WAIT_NANOS);
      };
    }

    /** A multiple of the least, with each order of magnitude as likely as the next. */
    private long logUniform(long least, long most) {
      return least
          * Math.round(StrictMath.pow((double) most / (double) least, random.nextDouble()));
    }

    /** Mostly the first, since a defect tends to need several things to happen to one process. */
    private int process() {
      return random.nextInt(3) > 0 ? 0 : random.nextInt(nodes);
    }

    private int other(int process) {
      return (process + 1 + random.nextInt(nodes - 1)) % nodes;
    }

    void calls() {
      int process = process();
      if (!messages || random.nextInt(4) == 0) {
        steps.add(
            ClockStep.of(
                random.nextInt(4) == 0 ? Kind.CONTEND : Kind.STAMP,
                process,
                1 + random.nextInt(3)));
        return;
      }
      for (int hops = 1 + random.nextInt(3); hops > 0; hops--) {
        int peer = other(process);
        int sender = random.nextBoolean() ? process : peer;
        int receiver = process + peer - sender;
        switch (random.nextInt(6)) {
          case 0 -> steps.add(new ClockStep(Kind.RECEIVE_OLDEST, receiver, sender, 1));
          case 1 -> steps.add(new ClockStep(Kind.RECEIVE, receiver, sender, 1));
          case 2 -> steps.add(ClockStep.of(Kind.SEND, sender, 1));
          default -> message(sender, receiver, 1);
        }
      }
      if (random.nextBoolean()) {
        steps.add(ClockStep.of(Kind.STAMP, process, 1));
      }
    }

    private void message(int sender, int receiver, long receipts) {
      steps.add(ClockStep.of(Kind.SEND, sender, 1));
      steps.add(new ClockStep(Kind.RECEIVE, receiver, sender, receipts));
    }

    void burst(int bits) {
      int process = process();
      long full = 1L << bits;
      if (faults.contains(FaultKind.SKEW) && random.nextBoolean()) {
        // The counter then fills while the clock is behind the last stamp.
        steps.add(ClockStep.of(Kind.STAMP, process, 2));
        steps.add(
            ClockStep.of(Kind.SET_CLOCK, process, random.nextBoolean() ? -length : -MILLISECOND));
      }
      switch (messages ? random.nextInt(3) : 0) {
        case 0 -> steps.add(ClockStep.of(Kind.STAMP, process, full + 2));
        case 1 -> message(other(process), process, full + 2);
        default -> {
          // One of these messages carries a counter that is just full.
          steps.add(new ClockStep(Kind.WAIT, 0, 0, random.nextBoolean() ? MILLISECOND : SECOND));
          steps.add(ClockStep.of(Kind.STAMP, process, full - 4));
          IntStream.range(0, 6).forEach(any -> message(process, other(process), 1));
        }
      }
    }

    /** Half of the races are with the receipt of the latest message, if there is one. */
    private ClockStep race(int process, long holdUp) {
      return steps.stream()
          .filter(
              step ->
                  steps.size() % 2 == 0 && step.kind() == Kind.SEND && step.process() != process)
          .reduce((earlier, later) -> later)
          .map(send -> new ClockStep(Kind.RECEIVE_RACE, process, send.process(), holdUp))
          .orElse(ClockStep.of(Kind.RACE, process, holdUp));
    }

    void disturbance() {
      int process = process();
      long any = random.nextInt(5) > 0 ? length : anyLength();
      long wait = Math.min(any, LONGEST_WAIT_NANOS);
      List<ClockStep> choices = new ArrayList<>();
      choices.add(ClockStep.of(Kind.WAIT, 0, wait));
      choices.add(
          ClockStep.of(
              Kind.WAIT, 0, random.nextBoolean() ? wait : random.nextLong(1, 2000) * MICROSECOND));
      choices.add(
          race(
              process, random.nextBoolean() ? Math.min(wait, LONGEST_HOLD_UP_NANOS) : MILLISECOND));
      if (faults.contains(FaultKind.SKEW)) {
        choices.add(ClockStep.of(Kind.SET_CLOCK, process, -any));
        choices.add(ClockStep.of(Kind.SET_CLOCK, process, random.nextInt(3) == 0 ? -any : any));
        choices.add(
            ClockStep.of(random.nextBoolean() ? Kind.STAND_STILL : Kind.SET_CLOCK, process, wait));
      }
      if (faults.contains(FaultKind.RESTART)) {
        choices.add(ClockStep.of(Kind.RESTART, process, Math.max(wait, LEAST_DOWNTIME_NANOS)));
      }
      steps.add(choices.get(random.nextInt(choices.size())));
    }
  }
}
