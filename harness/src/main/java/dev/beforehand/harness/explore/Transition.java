package dev.beforehand.harness.explore;

import dev.beforehand.impl.ProcessState.Phase;
import org.jspecify.annotations.Nullable;

/**
 * What one input does to a {@link Site}. It has all that the search needs of the next one, which is
 * seldom in the processor's cache.
 *
 * @param next the number of the next site, unless a sign is {@linkplain Sign#FATAL fatal}
 * @param phase that of the next site
 * @param signs a mask of {@link Sign}s
 * @param sends one for each receiver of each message, in order
 * @param requests whether the client asks in this step
 * @param number the token or the global clock's stamp that the step gives out
 */
@SuppressWarnings("ArrayRecordComponent") // Read in the innermost loop, and never compared.
record Transition(
    int next, Phase phase, long signs, Send[] sends, boolean requests, @Nullable Long number) {

  /** A message, by its number, on its way to one process. */
  record Send(int to, int message, boolean afterGrant) {}

  static Transition deadEnd(Sign reason) {
    return new Transition(0, Phase.DOWN, reason.bit, new Send[0], false, null);
  }

  boolean shows(Sign sign) {
    return (signs & sign.bit) != 0;
  }
}
