package dev.beforehand.impl.step;

import dev.beforehand.impl.ProcessState;
import java.util.List;

/**
 * The result of giving one input to one process: its next state and its effects.
 *
 * @param effects what the step did, in order
 * @param readTime whether the protocol looked at the physical clock
 * @param draws the random numbers that it drew, in order
 */
public record Step(
    ProcessState next, List<Effect> effects, boolean readTime, List<Integer> draws) {}
