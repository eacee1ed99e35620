package dev.beforehand.checker;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.History;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events that prove a violation. Events are given by their numbers in the history. */
public interface Witness {

  /** The events to mark in a report. */
  List<Integer> culprits();

  private static List<Integer> present(int... events) {
    return Arrays.stream(events).filter(e -> e != History.NONE).distinct().boxed().toList();
  }

  /** Events that are wrong together, for a property that has nothing more to show. */
  record Events(List<Integer> culprits) implements Witness {}

  /**
   * Two stamps that disagree with causality. Either {@code path} leads from {@code earlier} to
   * {@code later} and the stamp does not grow, or it is empty and the vectors claim such a path.
   */
  record StampConflict(int earlier, int later, List<Integer> path) implements Witness {
    @Override
    public List<Integer> culprits() {
      return List.of(earlier, later);
    }
  }

  /** The starts of two spans of a trace, of which the child's has the earlier time. */
  record EarlySpan(int parent, int child) implements Witness {
    @Override
    public List<Integer> culprits() {
      return List.of(parent, child);
    }
  }

  /**
   * Two holds of one lock. If {@code causal}, the end of {@code first} did not happen before the
   * grant of {@code second}, though they may be apart in time; otherwise they overlap in time.
   *
   * @param sessionFault the fault that ended one holder's session, if the summary tells of one
   * @param between for a lock with permits, the holds granted between the two that use up the rest.
   *     What is said of the two is then true of any two
   */
  record Overlap(
      Hold first,
      Hold second,
      boolean causal,
      @Nullable AppliedFault sessionFault,
      List<Hold> between)
      implements Witness {
    public Overlap(Hold first, Hold second, boolean causal) {
      this(first, second, causal, null, List.of());
    }

    /** The overlap of two or more holds, given in the order of their grants. */
    public static Overlap of(
        List<Hold> holds, boolean causal, @Nullable AppliedFault sessionFault) {
      int last = holds.size() - 1;
      return new Overlap(
          holds.get(0), holds.get(last), causal, sessionFault, List.copyOf(holds.subList(1, last)));
    }

    /** All the holds, from {@code first} to {@code second}. */
    public List<Hold> holds() {
      return Stream.of(List.of(first), between, List.of(second)).flatMap(List::stream).toList();
    }

    @Override
    public List<Integer> culprits() {
      return present(
          IntStream.concat(holds().stream().mapToInt(Hold::grant), IntStream.of(first.end()))
              .toArray());
    }
  }

  /**
   * The request {@code earlier} happened before {@code later}, along {@code path}, but was not
   * granted before it.
   */
  record Overtaking(Operation earlier, Operation later, List<Integer> path) implements Witness {
    @Override
    public List<Integer> culprits() {
      return present(earlier.invoke(), later.invoke(), later.end(), earlier.end());
    }
  }

  /**
   * The processes that wait for ever, starting with the one that the summary names. The waits of a
   * cycle stand together, in its order.
   */
  record Waiting(List<Wait> waits) implements Witness {
    @Override
    public List<Integer> culprits() {
      return present(
          waits.stream()
              .flatMapToInt(wait -> IntStream.of(wait.request(), wait.cause()))
              .toArray());
    }
  }

  /**
   * Why one request is never answered, as far as the history shows.
   *
   * @param request the event that called the operation
   * @param waitsFor the process that it waits for, if the history shows one
   * @param cause the crash, the send of the lost message or the like, or {@link History#NONE}
   * @param fault the fault to blame, if the history records one
   * @param reason a clause such as "it needs an answer from P2, which crashed"
   */
  record Wait(
      int request,
      @Nullable String waitsFor,
      int cause,
      @Nullable AppliedFault fault,
      WaitKind kind,
      String reason) {}

  /** What the reason for a {@link Wait} tells of. */
  enum WaitKind {
    /** A process crashed. The reason says so, but not whether it came back. */
    CRASH,
    /** A message never arrived. */
    LOST_MESSAGE,
    /** A fault struck a message. The reason is that fault's detail. */
    MESSAGE_FAULT,
    /** The wait is one of a cycle, in which each call holds up the one before it: a deadlock. */
    CYCLE,
    /** A process that was asked never answered, or gave its vote to another. */
    NO_ANSWER,
    /** The process goes on taking steps, and is never served. */
    LIVELOCK,
    /** Another request is stuck, and this one may be queued behind it. */
    OTHER_WAITER,
    /** The history shows no cause. */
    UNEXPLAINED
  }
}
