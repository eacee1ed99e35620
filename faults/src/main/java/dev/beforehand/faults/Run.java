package dev.beforehand.faults;

import dev.beforehand.histories.History;
import org.jspecify.annotations.Nullable;

/**
 * One run of a protocol.
 *
 * @param schedule what replays it exactly, if it was simulated
 * @param doubt why the run did not test what it was meant to, if so
 */
public record Run(History history, @Nullable Schedule schedule, @Nullable String doubt) {}
