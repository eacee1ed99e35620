package dev.beforehand.explore.process;

import dev.beforehand.impl.ProcessState.Phase;
import org.jspecify.annotations.Nullable;

/**
 * What one input does to a {@link LocalState}. It has all that the search needs of the next one,
 * which is seldom in the processor's cache.
 *
 * @param next the number of the next site, unless a sign is {@linkplain Observation#FATAL fatal}
 * @param phase that of the next site
 * @param observations a mask of {@link Observation}s
 * @param sends one for each receiver of each message, in order
 * @param requests whether the client asks in this step
 * @param number the token or the global clock's stamp that the step gives out
 */
@SuppressWarnings("ArrayRecordComponent") // Read in the innermost loop, and never compared.
public record LocalTransition(
    int next,
    Phase phase,
    long observations,
    AddressedMessage[] sends,
    boolean requests,
    @Nullable Long number) {

  /** A message, by its number, on its way to one process. */
  public record AddressedMessage(int to, int message, boolean afterGrant) {}

  static LocalTransition deadEnd(Observation reason) {
    return new LocalTransition(0, Phase.DOWN, reason.bit, new AddressedMessage[0], false, null);
  }

  public boolean shows(Observation observation) {
    return (observations & observation.bit) != 0;
  }
}
