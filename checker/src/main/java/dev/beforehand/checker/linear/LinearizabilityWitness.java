package dev.beforehand.checker.linear;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.History;
import java.util.List;
import java.util.stream.Stream;

/**
 * Why a history is not linearizable: no order of the operations up to the return of {@code stuck}
 * fits the model. All texts are plain, without a full stop.
 *
 * @param model the name of the model
 * @param stuck the first operation, by its return, that cannot be placed; a later one only where an
 *     earlier was too hard to decide
 * @param conflicts the few operations that decide what it could meet, in the order of their calls
 * @param states a few states that it could meet, each with why it does not fit there
 * @param moreStates whether other states may have been possible too
 */
public record LinearizabilityWitness(
    String model,
    InvolvedOperation stuck,
    List<InvolvedOperation> conflicts,
    List<RejectingState> states,
    boolean moreStates)
    implements Witness {
  /** The name of the property whose violation this proves. */
  public static final String PROPERTY = "linearizable";

  public LinearizabilityWitness {
    conflicts = List.copyOf(conflicts);
    states = List.copyOf(states);
  }

  /**
   * An operation with a part in the violation.
   *
   * @param label a short text for its bar, such as "write 3" or "read → 2"
   * @param role a sentence, such as "process 2's write 3 returned before the read began"
   */
  public record InvolvedOperation(Operation operation, String label, String role) {}

  /**
   * A state that the stuck operation could meet.
   *
   * @param state a clause, such as "the register holds 3"
   * @param reason a clause, such as "a read would return 3, not 2"
   */
  public record RejectingState(String state, String reason) {}

  @Override
  public List<Integer> culprits() {
    return Stream.concat(Stream.of(stuck), conflicts.stream())
        .flatMap(part -> Stream.of(part.operation().invoke(), part.operation().end()))
        .filter(event -> event != History.NONE)
        .distinct()
        .toList();
  }
}
