/**
 * Runs one step of one process. {@link StepFunction} takes a process's state and an {@link Input},
 * calls the protocol's handler, and returns a {@link Step}: the next state and the {@link Effect}s
 * that a runtime must carry out. It does no I/O, so the simulator, the model checker and real
 * processes all use it.
 */
@NullMarked
package dev.beforehand.impl.step;

import org.jspecify.annotations.NullMarked;
