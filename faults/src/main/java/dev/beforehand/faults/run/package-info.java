/**
 * What all runtimes share. A {@code Runner} carries out a scenario and returns a {@code Run}: the
 * history, any {@code RunDoubt} about it and, if it was simulated, the {@code Schedule} of {@code
 * Move}s that replays it.
 *
 * <p>So that runtimes agree, each plays the clients with {@code ClientDriver}, reads the fault plan
 * with {@code ActiveFaults} and makes events with {@code EventFactory}.
 */
@NullMarked
package dev.beforehand.faults.run;

import org.jspecify.annotations.NullMarked;
