package dev.beforehand.faults.clocks;

import dev.beforehand.histories.History;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a clock.
 *
 * @param untested why the run cannot show that a property holds, if it cannot
 * @param waitedInDoubt whether a call did not return, perhaps for a time kept from an earlier run
 * @param calls how many stamps were asked for
 * @param refusals why each call that gave no stamp did not
 */
public record ClockRun(
    History history,
    @Nullable String untested,
    boolean waitedInDoubt,
    long calls,
    List<String> refusals) {}
