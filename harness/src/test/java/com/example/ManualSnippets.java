package com.example;

import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.exec.ExecExperiment;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.locks.LamportMutex;
import java.nio.file.Path;

/** The manual's statements that no example has. They are here to be compiled. */
final class ManualSnippets {
  private ManualSnippets() {}

  /** Stands for a user's protocol. */
  abstract static class MyLock implements Protocol<String, String> {}

  static void conditionsOnStates() {
    Beforehand.test("lamport")
        .invariant(
            "short queues",
            LamportMutex.State.class,
            all -> all.states().stream().allMatch(state -> state.queue().size() <= 4))
        .reachable("all wait", LamportMutex.State.class, all -> all.count(Phase.WAITING) == 3)
        .assertHolds();
  }

  static void exploring() {
    Beforehand.test(MyLock.class).nodes(2).requests(2).faults("duplicate").explore().assertHolds();
  }

  static void programs() {
    ExecExperiment.of("python3 mutex.py", "lock").faults("delay", "pause").assertHolds();
  }

  @SuppressWarnings({"CheckReturnValue", "ReturnValueIgnored"})
  static void checking() {
    History history = JsonReader.read(Path.of("run.jsonl"));
    Result result = Checker.check(history);
    CausalGraph graph = result.analysis().graph();
    graph.happenedBefore(3, 8); // events are numbered from 0, in file order
  }
}
