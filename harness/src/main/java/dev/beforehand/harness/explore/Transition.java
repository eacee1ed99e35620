package dev.beforehand.harness.explore;

import org.jspecify.annotations.Nullable;

/**
 * What one input does to a {@link Site}.
 *
 * @param next null if the search cannot go on from here; the signs say why
 * @param signs a mask of {@link Sign}s
 * @param sends one for each receiver of each message, in order
 * @param requests whether the client asks in this step
 * @param number the token or the global clock's stamp that the step gives out
 */
@SuppressWarnings("ArrayRecordComponent") // Read in the innermost loop, and never compared.
record Transition(
    @Nullable Site next, long signs, Send[] sends, boolean requests, @Nullable Long number) {

  /** A message, by its number, on its way to one process. */
  record Send(int to, int message, boolean afterGrant) {}

  static Transition deadEnd(Sign reason) {
    return new Transition(null, reason.bit, new Send[0], false, null);
  }

  boolean shows(Sign sign) {
    return (signs & sign.bit) != 0;
  }
}
