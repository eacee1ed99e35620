package dev.beforehand.faults.exec;

import dev.beforehand.histories.History;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of a program. If a node broke the protocol, the history's ending has the error.
 *
 * @param untested why too little succeeded to show that anything holds, if so
 * @param outage that the nodes had stopped serving when the run was given up, or else null
 * @param unstamped why the history has no stamps to judge, if so
 * @param messages how many messages the nodes sent each other, and exchanged with services
 * @param stderr the end of each node's standard error, by the node's id
 */
public record ExecRun(
    History history,
    @Nullable String untested,
    @Nullable String outage,
    @Nullable String unstamped,
    long messages,
    Map<String, byte[]> stderr) {}
