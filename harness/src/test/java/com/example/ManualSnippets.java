package com.example;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Runtimes;
import dev.beforehand.harness.exec.ExecExperiment;
import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Importer;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.locks.LamportMutex;
import java.nio.file.Path;
import java.util.List;

/** The manual's statements that no example has. They are here to be compiled. */
final class ManualSnippets {
  private ManualSnippets() {}

  /** Stands for a user's protocol. */
  abstract static class MyLock implements Protocol<String, String> {}

  static void simulating() {
    Beforehand.test(MyLock.class).nodes(3).faults("delay", "loss").assertHolds();
  }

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

    Exploration bounds =
        new Exploration()
            .appMessages(1)
            .invariant(
                "short queues",
                LamportMutex.State.class,
                all -> all.states().stream().allMatch(state -> state.queue().size() <= 2));
    Beforehand.test("lamport").nodes(2).explore(bounds).assertHolds();
  }

  static void programs() {
    ExecExperiment.of("python3 mutex.py", "lock").faults("delay", "pause").assertHolds();
  }

  static void realProcesses() {
    Beforehand.test(MyLock.class)
        .faults("partition", "pause")
        .runtime(Runtimes.tcp())
        .assertHolds();
    Beforehand.test(MyLock.class).faults("restart").runtime(Runtimes.docker()).assertHolds();
  }

  @SuppressWarnings({"CheckReturnValue", "ReturnValueIgnored"})
  static void checking() {
    History history = JsonReader.read(Path.of("run.jsonl"));
    Result result = Checker.check(history);
    CausalGraph graph = result.analysis().graph();
    graph.happenedBefore(3, 8); // events are numbered from 0, in file order
  }

  static Result mappedLog() {
    FieldMapping mapping =
        FieldMapping.NONE
            .field("process", "service.node.name", "process.thread.name")
            .field("time", "@timestamp")
            .field("event", "message")
            .event("Locked {key}", "ok:acquire")
            .event("Unlocking {key}", "invoke:release");
    Result result = Checker.check(Importer.read(Path.of("shop.log"), mapping));
    return result;
  }

  static Result ownModel() {
    Analysis analysis = new Analysis(Importer.read(Path.of("history.edn")));
    Result result = Checker.check(analysis, List.of(new Linearizable().model(new Counter())));
    return result;
  }
}
