package dev.beforehand.checker.leases;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.BinarySearch;
import dev.beforehand.checker.BuiltInProperty;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import dev.beforehand.histories.util.PlainValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The property {@code no-lost-update}: nobody else writes the guarded resource between a client's
 * read and the write that follows from it.
 */
public final class NoLostUpdate extends BuiltInProperty {
  private record ClientAndKey(int process, @Nullable String key) {}

  private record ReadThenWrite(Operation read, Operation write) {}

  public NoLostUpdate() {
    super(
        "no-lost-update",
        "No other client writes the guarded resource between a client's read and its write",
        Event.READ,
        Event.WRITE);
  }

  @Override
  public Finding check(Analysis analysis) {
    History history = analysis.history();
    Map<ClientAndKey, Operation> reads = new HashMap<>();
    Map<@Nullable String, List<ReadThenWrite>> updates = new LinkedHashMap<>();
    Map<@Nullable String, List<Operation>> writes = new HashMap<>();
    List<Operation> refused = new ArrayList<>();
    for (Operation call : analysis.operations()) {
      ClientAndKey reader = new ClientAndKey(history.process(call.invoke()), call.key());
      boolean isWrite = call.f().equals(Event.WRITE);
      if (isWrite && call.outcome() == Operation.Outcome.FAIL) {
        refused.add(call);
      } else if (isWrite) {
        writes.computeIfAbsent(call.key(), key -> new ArrayList<>()).add(call);
        Operation read = reads.remove(reader);
        if (read != null) {
          updates
              .computeIfAbsent(call.key(), key -> new ArrayList<>())
              .add(new ReadThenWrite(read, call));
        }
      } else if (call.f().equals(Event.READ) && call.isOk()) {
        reads.put(reader, call);
      }
    }
    if (updates.values().stream().flatMap(List::stream).noneMatch(any -> any.write().isOk())) {
      return Finding.untested("no client ever read the resource and then wrote it");
    }
    Optional<RealTimeOrder> time = analysis.realTime();
    if (time.isEmpty()) {
      return Finding.unknown(
          "the history gives no real-time order: add \"time\" to every operation");
    }
    FindingBuilder findings = new FindingBuilder();
    if (analysis.mayLackEvents()) {
      findings.doubt("the history was cut short, and a write may be in the lost part");
    }
    updates.forEach(
        (key, own) -> find(history, time.get(), own, requireNonNull(writes.get(key)), findings));
    Finding finding = findings.build();
    return finding.verdict() == Verdict.HOLDS && !refused.isEmpty()
        ? Finding.nearMiss(remark(history, refused))
        : finding;
  }

  private void find(
      History history,
      RealTimeOrder time,
      List<ReadThenWrite> updates,
      List<Operation> writes,
      FindingBuilder findings) {
    // By the time of a call: the first to return of the successful writes called then or later.
    TreeMap<Long, Operation> soonest = new TreeMap<>();
    List<Operation> latestFirst = new ArrayList<>(writes);
    latestFirst.sort(
        Comparator.comparingLong((Operation call) -> time.at(call.invoke())).reversed());
    long firstReturn = Long.MAX_VALUE;
    for (Operation write : latestFirst) {
      if (write.isOk() && time.at(write.end()) < firstReturn) {
        firstReturn = time.at(write.end());
        soonest.put(time.at(write.invoke()), write);
      }
    }
    ToLongFunction<Operation> latest = call -> call.isOk() ? time.at(call.end()) : Long.MAX_VALUE;
    long[] calls = writes.stream().mapToLong(write -> time.at(write.invoke())).sorted().toArray();
    long[] returns = writes.stream().mapToLong(latest).sorted().toArray();
    for (ReadThenWrite update : updates) {
      Operation write = update.write();
      Map.Entry<Long, Operation> between = soonest.higherEntry(time.at(update.read().end()));
      if (write.isOk()
          && between != null
          && time.at(between.getValue().end()) < time.at(write.invoke())) {
        findings.violation(() -> violation(history, update, between.getValue()));
      } else {
        // The writes that may have taken effect during the update. Its own is one.
        long read = time.at(update.read().invoke());
        long written = latest.applyAsLong(write);
        int begun = BinarySearch.first(0, calls.length, i -> calls[i] > written);
        int over = BinarySearch.first(0, returns.length, i -> returns[i] >= read);
        if (begun - over > 1) {
          findings.doubt(
              "a write may have come between a read and its write, but their order is open");
        }
      }
    }
  }

  private Violation violation(History history, ReadThenWrite update, Operation lost) {
    String stale = Phrases.who(history, update.read().invoke());
    String summary =
        "the resource lost an update: %s read %s, %s wrote %s, and then %s wrote %s over it"
            .formatted(
                stale,
                Phrases.value(history.value(update.read().end())),
                Phrases.who(history, lost.invoke()),
                Phrases.value(history.value(lost.invoke())),
                stale,
                Phrases.value(history.value(update.write().invoke())));
    List<Integer> events = List.of(update.read().end(), lost.end(), update.write().end());
    return new Violation(name(), summary, new Witness.Events(events));
  }

  private static String remark(History history, List<Operation> refused) {
    int first = refused.get(0).end();
    Object why = history.event(first).extra().get(Event.ERROR);
    return "the resource refused %s's write%s%s"
        .formatted(
            Phrases.who(history, first),
            why == null ? "" : " (" + PlainValues.text(why) + ")",
            refused.size() == 1 ? "" : " and " + (refused.size() - 1) + " more");
  }
}
