package dev.beforehand.explore;

import dev.beforehand.explore.process.ProtocolActivity;
import dev.beforehand.explore.scope.ExplorationSettings;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * What all searches of one exploration share.
 *
 * @param handlerLimit how long one call of a handler may take
 * @param began when the time began to count, by {@link System#nanoTime}
 */
record ExplorationContext(
    StepFunction function,
    Set<FaultKind> faults,
    List<ModelChecker.Lead> leads,
    ExplorationSettings settings,
    ParallelFor workers,
    Duration handlerLimit,
    ProtocolActivity activity,
    long began) {}
