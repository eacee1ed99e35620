package dev.beforehand.faults;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * One entry of a fault plan. Each ends by itself, a crash excepted, so any sublist of a plan is a
 * plan. Make them with the factories; times are from the start of the run.
 *
 * @param process the process that it affects, or the sending end of the links, or {@link #ANY}
 * @param peer the receiving end of the links, or {@link #ANY}
 * @param bothWays whether the links in the other direction are affected too
 * @param amount nanoseconds of delay or of clock offset, or bytes a second of bandwidth
 * @param rate the share of messages that are affected, or a clock's drift
 * @param group if not empty, only the links from these processes to the others are affected
 * @param untilEnd whether a delay keeps each message until the fault ends, in place of an amount
 */
public record Fault(
    FaultKind kind,
    long startNanos,
    long durationNanos,
    int process,
    int peer,
    boolean bothWays,
    long amount,
    double rate,
    List<Integer> group,
    boolean untilEnd) {
  /** As an end of a link: every process. */
  public static final int ANY = -1;

  public Fault {
    group = List.copyOf(group);
    if (startNanos < 0 || durationNanos < 0 || process < ANY || peer < ANY || !(rate >= -1)) {
      throw new InputException("a " + kind + " fault has a negative time, process or rate");
    }
    if (amount < 0 && kind != FaultKind.SKEW) {
      throw new InputException("a " + kind + " fault has a negative amount");
    }
    if (process == ANY && !affectsLinks(kind)) {
      throw new InputException("a " + kind + " fault needs one process");
    }
  }

  /** A fault of no group. */
  public Fault(
      FaultKind kind,
      long startNanos,
      long durationNanos,
      int process,
      int peer,
      boolean bothWays,
      long amount,
      double rate) {
    this(kind, startNanos, durationNanos, process, peer, bothWays, amount, rate, List.of(), false);
  }

  /** Each message that is sent on the links meanwhile takes {@code extra} longer. */
  public static Fault delay(Duration start, Duration length, int from, int to, Duration extra) {
    return of(FaultKind.DELAY, start, length, from, to, extra.toNanos(), 1);
  }

  /** Each message that is sent on the links meanwhile is kept until the fault ends. */
  public static Fault delayUntilEnd(Duration start, Duration length, int from, int to) {
    return new Fault(
        FaultKind.DELAY, start.toNanos(), length.toNanos(), from, to, false, 0, 1, List.of(), true);
  }

  public static Fault pause(Duration start, Duration length, int process) {
    return of(FaultKind.PAUSE, start, length, process, ANY, 0, 0);
  }

  /** Holds the messages from one process to another; see {@link #inBothDirections}. */
  public static Fault partition(Duration start, Duration length, int from, int to) {
    return of(FaultKind.PARTITION, start, length, from, to, 0, 1);
  }

  /** Holds the messages between a group of processes and the others, in both directions. */
  public static Fault partition(Duration start, Duration length, List<Integer> group) {
    if (group.isEmpty() || Collections.min(group) < 0) {
      throw new InputException("a partition needs a group of one or more processes");
    }
    return new Fault(
        FaultKind.PARTITION, start.toNanos(), length.toNanos(), ANY, ANY, true, 0, 1, group, false);
  }

  /**
   * The clock jumps by {@code offset} and gains {@code drift} seconds a second. Timers follow the
   * drift and not the jump. A drift of -1 makes the clock stand still, and leaves timers alone.
   */
  public static Fault skew(
      Duration start, Duration length, int process, Duration offset, double drift) {
    return of(FaultKind.SKEW, start, length, process, ANY, offset.toNanos(), drift);
  }

  /** This share of the messages lags by up to {@code lag}, and later ones pass it. */
  public static Fault reorder(
      Duration start, Duration length, int from, int to, double share, Duration lag) {
    return of(FaultKind.REORDER, start, length, from, to, lag.toNanos(), share);
  }

  public static Fault loss(Duration start, Duration length, int from, int to, double share) {
    return of(FaultKind.LOSS, start, length, from, to, 0, share);
  }

  /** This share of the messages arrives again, up to {@code lag} after the first time. */
  public static Fault duplicate(
      Duration start, Duration length, int from, int to, double share, Duration lag) {
    return of(FaultKind.DUPLICATE, start, length, from, to, lag.toNanos(), share);
  }

  public static Fault crash(Duration start, int process) {
    return of(FaultKind.CRASH, start, Duration.ZERO, process, ANY, 0, 0);
  }

  public static Fault restart(Duration start, Duration down, int process) {
    return of(FaultKind.RESTART, start, down, process, ANY, 0, 0);
  }

  /** Each of the links carries only so much. For real networks only. */
  public static Fault bandwidth(
      Duration start, Duration length, int from, int to, long bytesPerSecond) {
    return of(FaultKind.BANDWIDTH, start, length, from, to, bytesPerSecond, 0);
  }

  /** The links' connections are closed, with the bytes on them. For real networks only. */
  public static Fault reset(Duration start, int from, int to) {
    return of(FaultKind.RESET, start, Duration.ZERO, from, to, 0, 0);
  }

  private static Fault of(
      FaultKind kind, Duration start, Duration length, int from, int to, long amount, double rate) {
    return new Fault(kind, start.toNanos(), length.toNanos(), from, to, false, amount, rate);
  }

  /** This fault on the links in the other direction too. */
  public Fault inBothDirections() {
    return new Fault(
        kind, startNanos, durationNanos, process, peer, true, amount, rate, group, untilEnd);
  }

  /** This fault at another time. */
  public Fault during(long start, long duration) {
    return new Fault(kind, start, duration, process, peer, bothWays, amount, rate, group, untilEnd);
  }

  /** This fault on other processes. */
  public Fault on(int from, int to, List<Integer> members) {
    return new Fault(
        kind, startNanos, durationNanos, from, to, bothWays, amount, rate, members, untilEnd);
  }

  /** This fault with another amount and rate. */
  public Fault withStrength(long newAmount, double newRate) {
    return new Fault(
        kind,
        startNanos,
        durationNanos,
        process,
        peer,
        bothWays,
        newAmount,
        newRate,
        group,
        untilEnd);
  }

  /** This partition as one that drops all that is sent across it, and so is a loss. */
  public Fault dropping() {
    return new Fault(
        FaultKind.LOSS, startNanos, durationNanos, process, peer, bothWays, 0, 1, group, false);
  }

  /** The plan with about half its partitions {@link #dropping}, if loss is among the kinds. */
  public static List<Fault> someDropping(
      List<Fault> plan, Set<FaultKind> kinds, SplittableRandom random) {
    return !kinds.contains(FaultKind.LOSS)
        ? plan
        : plan.stream()
            .map(
                fault ->
                    fault.kind == FaultKind.PARTITION && random.nextBoolean()
                        ? fault.dropping()
                        : fault)
            .toList();
  }

  /** Whether this is a skew that makes timers run fast or slow. */
  public boolean bendsTimers() {
    return kind == FaultKind.SKEW && rate != 0 && rate != -1;
  }

  /** Whether a fault of this kind affects links, and not a process. */
  public static boolean affectsLinks(FaultKind kind) {
    return switch (kind) {
      case PAUSE, SKEW, CRASH, RESTART -> false;
      default -> true;
    };
  }

  public long endNanos() {
    return startNanos + durationNanos;
  }

  public boolean isActiveAt(long nanos) {
    return startNanos <= nanos && nanos < endNanos();
  }

  /** Whether the link is among those affected. What a process sends to itself crosses no link. */
  public boolean covers(int from, int to) {
    return from != to && (matches(from, to) || (bothWays && matches(to, from)));
  }

  private boolean matches(int from, int to) {
    return (process == ANY || process == from)
        && (peer == ANY || peer == to)
        && (group.isEmpty() || (group.contains(from) && !group.contains(to)));
  }

  /** For a skew, how far the clock is off at this time. */
  public long offsetAt(long nanos) {
    return amount + (long) (rate * (double) (nanos - startNanos));
  }

  /** The record of this fault as a whole, for the kinds that affect no single message. */
  public AppliedFault applied(long time, long until) {
    return applied(time, until, StepFunction::name);
  }

  /** Likewise, for processes that have these names. */
  public AppliedFault applied(long time, long until, IntFunction<String> names) {
    List<String> targets = new ArrayList<>(2);
    for (int target : new int[] {process, peer}) {
      if (target != ANY) {
        targets.add(names.apply(target));
      }
    }
    return new AppliedFault(kind.toString(), targets, null, time, until, describe(names));
  }

  @Override
  public String toString() {
    return describe(StepFunction::name);
  }

  private String describe(IntFunction<String> names) {
    String length = Durations.format(durationNanos);

    return switch (kind) {
      case DELAY ->
          untilEnd
              ? links(names) + " were held up for " + length
              : (rate < 1 ? "some " : "")
                  + links(names)
                  + " were delayed by "
                  + Durations.format(amount)
                  + " for "
                  + length;
      case PAUSE -> name(process, names) + " was paused for " + length;
      case PARTITION -> links(names) + " were held back for " + length;
      case SKEW ->
          "%s's clock was set %s by %s and %s for %s"
              .formatted(
                  name(process, names),
                  amount < 0 ? "back" : "forward",
                  Durations.format(Math.abs(amount)),
                  rate == -1 ? "stood still" : "ran at " + Math.round(100 + rate * 100) + "%",
                  length);
      case REORDER -> share(names) + " fell behind later ones for " + length;
      case LOSS -> share(names) + " were lost for " + length;
      case DUPLICATE -> share(names) + " arrived twice for " + length;
      case CRASH -> name(process, names) + " crashed";
      case RESTART -> name(process, names) + " crashed and restarted " + length + " later";
      case BANDWIDTH ->
          links(names) + " were limited to " + amount + " bytes a second for " + length;
      case RESET -> "the connections for " + links(names) + " were reset";
    };
  }

  private String share(IntFunction<String> names) {
    return Math.round(rate * 100) + "% of " + links(names);
  }

  private String links(IntFunction<String> names) {
    if (process == ANY && peer == ANY && group.isEmpty()) {
      return "messages on all links";
    }
    String senders =
        group.isEmpty()
            ? name(process, names)
            : group.stream().map(names::apply).collect(Collectors.joining(", ", "{", "}"));
    return bothWays
        ? "messages between " + senders + " and " + name(peer, names)
        : "messages from " + senders + " to " + name(peer, names);
  }

  private static String name(int process, IntFunction<String> names) {
    return process == ANY ? "the others" : names.apply(process);
  }
}
