/**
 * Runs a protocol as real processes, with each directed link going through Toxiproxy. This package
 * is the coordinator's side, which runs in the harness's JVM; {@code node} runs in each process's
 * JVM, and {@code wire} is what passes between them.
 *
 * <p>{@code RealProcessRunner} is the entry point. For each run, a {@code RunCoordinator} plays the
 * clients and reads the nodes' journals, a {@code NodeFaultInjector} carries out the fault plan,
 * and a {@code HistoryAssembler} merges the journals. A {@code NodeHost} starts and stops the JVMs.
 */
@NullMarked
package dev.beforehand.faults.net;

import org.jspecify.annotations.NullMarked;
