/**
 * Runs a protocol as real processes, each directed link through Toxiproxy.
 *
 * <p>In each process, a {@code Node} takes connections and a {@code Player} runs the protocol. In
 * the harness, a {@code Conductor} plays the clients and reads the journals, and a {@code Monkey}
 * carries out the fault plan. A {@code Host} starts and stops the processes.
 */
@NullMarked
package dev.beforehand.faults.net;

import org.jspecify.annotations.NullMarked;
