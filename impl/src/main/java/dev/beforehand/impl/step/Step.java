package dev.beforehand.impl.step;

import dev.beforehand.impl.ProcessState;
import java.util.List;

/**
 * The outcome of one input.
 *
 * @param effects what the step did, in order
 * @param readTime whether the protocol looked at the physical clock
 */
public record Step(ProcessState next, List<Effect> effects, boolean readTime) {}
