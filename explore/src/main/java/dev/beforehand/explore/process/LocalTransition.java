package dev.beforehand.explore.process;

import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.step.Effect;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one input does to a {@link LocalState}. It repeats what the search needs of the next state,
 * as that object is seldom in the processor's cache.
 *
 * @param next the id of the next state, unless an observation is {@link Observation#FATAL}
 * @param phase the phase of the next state
 * @param observations a mask of {@link Observation}s
 * @param sends one for each receiver of each message, in order
 * @param requests whether the client asks in this step
 * @param releases whether the client releases the lock in this step
 * @param number the token or the global clock's stamp that the step gives out
 * @param timers the timers that it sets, in order
 * @param leaseNanos how long the lease lasts that it grants, or {@link Long#MAX_VALUE}
 * @param clientEvents what the step does to the client's calls, if anything
 * @param branches if the step draws random numbers, its outcomes; the rest then means nothing
 */
@SuppressWarnings("ArrayRecordComponent") // Read in the innermost loop, and never compared.
public record LocalTransition(
    int next,
    Phase phase,
    long observations,
    AddressedMessage[] sends,
    boolean requests,
    boolean releases,
    @Nullable Long number,
    List<TimerSetting> timers,
    long leaseNanos,
    @Nullable ClientEvents clientEvents,
    @Nullable Branches branches) {

  /** The calls, ends of calls and crash of one step. Equal ones of one process share an id. */
  public record ClientEvents(int id, List<Effect> effects) {}

  /**
   * The outcome of a step that draws these numbers.
   *
   * @param variesOnlyTimers whether an earlier branch is the same but for the lengths of timers
   */
  public record Branch(List<Integer> draws, LocalTransition transition, boolean variesOnlyTimers) {}

  /** All branches of a step, and those of them that differ in more than the lengths of timers. */
  public record Branches(List<Branch> all, List<Branch> untimed) {}

  /** A timer, by its id, and its length. */
  public record TimerSetting(int timer, long nanos) {}

  /** A message, by its id, on its way to one process. */
  public record AddressedMessage(int to, int message, boolean afterGrant) {}

  static LocalTransition deadEnd(Observation reason) {
    return withoutNextState(reason.bit, null);
  }

  static LocalTransition branching(List<Branch> branches, boolean complete) {
    return withoutNextState(
        complete ? 0 : Observation.TOO_MANY_DRAWS.bit,
        new Branches(
            branches, branches.stream().filter(branch -> !branch.variesOnlyTimers()).toList()));
  }

  private static LocalTransition withoutNextState(long observations, @Nullable Branches branches) {
    return new LocalTransition(
        0,
        Phase.DOWN,
        observations,
        new AddressedMessage[0],
        false,
        false,
        null,
        List.of(),
        Long.MAX_VALUE,
        null,
        branches);
  }

  /** All that a search without time looks at. */
  List<Object> withoutTimers() {
    return List.of(next, observations, List.of(sends), Optional.ofNullable(clientEvents));
  }

  public boolean shows(Observation observation) {
    return (observations & observation.bit) != 0;
  }
}
