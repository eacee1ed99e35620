package dev.beforehand.workloads.set;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.CallEvent;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.workloads.calls.CallListProperty;
import dev.beforehand.workloads.calls.RecordedCall;
import dev.beforehand.workloads.calls.UnmarkedFinalReads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Each final read has every element that was known before it began, and no read has one that was
 * not added. An element is known once its add has succeeded, or a read has shown it.
 */
public final class NoLostElement extends CallListProperty {

  private final String add;
  private final String noun;
  private final String added;

  /** The property for an operation such as "add", with the words for its argument and its past. */
  public NoLostElement(String name, String add, String noun, String added) {
    super(
        name,
        "Each final read has every %s that was acknowledged or read, and no read has one that was not %s"
            .formatted(noun, added),
        add,
        Event.READ);
    this.add = add;
    this.noun = noun;
    this.added = added;
  }

  @Override
  protected boolean needsRealTime() {
    return true;
  }

  @Override
  protected boolean matters(CallEvent event) {
    return event.f().equals(add) || event.isOk();
  }

  @Override
  protected Set<Operation> unmarkedFinalCalls(Analysis analysis, List<Operation> calls) {
    Set<Operation> afterSilence = super.unmarkedFinalCalls(analysis, calls);
    return afterSilence.isEmpty()
        ? UnmarkedFinalReads.last(analysis.realTime().orElseThrow(), calls)
        : afterSilence;
  }

  @Override
  protected void requireWellFormed(RecordedCall call) {
    if (call.isOkRead() && call.result() != null && !(call.result() instanceof List)) {
      throw new IllegalArgumentException("an ok of read needs a list as its \"value\"");
    }
    if (!call.isRead() && call.isOk() && call.argument() == null) {
      throw new IllegalArgumentException("%s needs its %s as its \"value\"".formatted(add, noun));
    }
  }

  @Override
  protected Finding judge(List<RecordedCall> calls, boolean settled) {
    Map<@Nullable Object, RecordedCall> adds = adds(calls);
    for (RecordedCall read : okReads(calls)) {
      for (Object element : read.elements()) {
        RecordedCall origin = adds.get(element);
        if (origin == null || !origin.isPossible()) {
          return neverAdded(read, element, origin);
        }
      }
    }
    if (!settled) {
      return Finding.holds();
    }
    Map<@Nullable Object, RecordedCall> known = firstKnown(calls);
    List<RecordedCall> proofs = List.copyOf(known.values());
    boolean tested = false;
    for (RecordedCall read : okReads(calls)) {
      if (read.isFinal()) {
        Set<?> shown = new HashSet<>(read.elements());
        List<@Nullable Object> lost = new ArrayList<>();
        int place = 0;
        for (Object element : known.keySet()) {
          RecordedCall proof = proofs.get(place++);
          if (proof.ended() > read.began()) {
            break;
          }
          if (proof.precedes(read) && !shown.contains(element)) {
            lost.add(element);
          }
        }
        if (!lost.isEmpty()) {
          Object first = lost.get(0);
          return lost(
              requireNonNull(adds.get(first)), requireNonNull(known.get(first)), read, lost.size());
        }
        tested |= !shown.isEmpty();
      }
    }
    return withoutFinalRead(calls)
        .orElse(
            tested
                ? Finding.holds()
                : Finding.untested("no %s was %s before a final read".formatted(noun, added)));
  }

  private static List<RecordedCall> okReads(List<RecordedCall> calls) {
    return calls.stream().filter(RecordedCall::isOkRead).toList();
  }

  /** The add of each element. Of several, it is one that did not fail. */
  private static Map<@Nullable Object, RecordedCall> adds(List<RecordedCall> calls) {
    Map<@Nullable Object, RecordedCall> adds = new HashMap<>();
    for (RecordedCall call : calls) {
      if (!call.isRead()) {
        adds.merge(call.argument(), call, (old, next) -> old.isPossible() ? old : next);
      }
    }
    return adds;
  }

  /** The call whose end made each element known, in the order of those ends. */
  private static Map<@Nullable Object, RecordedCall> firstKnown(List<RecordedCall> calls) {
    Map<@Nullable Object, RecordedCall> known = new LinkedHashMap<>();
    calls.stream()
        .filter(RecordedCall::isOk)
        .sorted(Comparator.comparingLong(RecordedCall::ended))
        .forEachOrdered(
            call ->
                (call.isRead() ? call.elements() : Collections.singletonList(call.argument()))
                    .forEach(element -> known.putIfAbsent(element, call)));
    return known;
  }

  private Finding neverAdded(
      RecordedCall read, @Nullable Object element, @Nullable RecordedCall failed) {
    String shown = "%s read the %s %s".formatted(read.caller(), noun, RecordedCall.show(element));
    return failed == null
        ? violated(shown + ", which nobody " + added, List.of(read.end()))
        : violated(
            "%s, though its %s by %s had failed".formatted(shown, add, failed.caller()),
            List.of(failed.invoke(), failed.end(), read.end()));
  }

  private Finding lost(RecordedCall origin, RecordedCall proof, RecordedCall read, int count) {
    return violated(
        "the final read of %s lacks %sthe %s %s, which %s %s%s"
            .formatted(
                read.caller(),
                count == 1 ? "" : TextFormat.count(count, noun) + ", the first being ",
                noun,
                RecordedCall.show(origin.argument()),
                origin.caller(),
                added,
                proof.isRead() && !origin.isOk() ? " and " + proof.caller() + " read" : ""),
        List.of(origin.invoke(), origin.isOk() ? origin.end() : proof.end(), read.end()));
  }

  @Override
  protected String measure(History history, List<RecordedCall> calls) {
    return new SpreadFigures(history, calls, firstKnown(calls)).describe(noun);
  }
}
