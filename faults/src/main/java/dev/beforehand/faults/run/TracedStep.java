package dev.beforehand.faults.run;

import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.Step;

/**
 * One step of a simulated run. A handler that failed has none.
 *
 * @param step the process's state after it, and its effects
 * @param time virtual nanoseconds since the start
 * @param events how many events the history has after it
 */
public record TracedStep(int process, Input input, Step step, long time, int events) {}
