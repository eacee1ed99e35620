package dev.beforehand.histories;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Makes a history that was cut short consistent. A log may have lost a send whose receipt another
 * log still has; that receipt is dropped, with every event that it happened before.
 */
final class TruncationRepair {
  private TruncationRepair() {}

  /** The history without the {@code pending} events and all that they happened before. */
  static History withoutFutureOf(History history, IntArrayList pending) {
    BitSet dropped = futureOf(history, pending);
    return history
        .copy(event -> dropped.get(event) ? List.of() : List.of(history.event(event)))
        .drop(dropped.cardinality())
        .build();
  }

  private static BitSet futureOf(History history, IntArrayList pending) {
    int[] nextInProcess = new int[history.size()];
    // A send points at its first receipt, and each receipt at the next one of that message.
    int[] nextReceipt = new int[history.size()];
    int[] following = new int[history.processes().size()];
    Arrays.fill(nextReceipt, History.NONE);
    Arrays.fill(following, History.NONE);
    for (int event = history.size() - 1; event >= 0; event--) {
      nextInProcess[event] = following[history.process(event)];
      following[history.process(event)] = event;
      int send = history.sendOf(event);
      if (send != History.NONE) {
        nextReceipt[event] = nextReceipt[send];
        nextReceipt[send] = event;
      }
    }
    Map<Integer, List<History.CausalLink>> links =
        history.links().stream().collect(Collectors.groupingBy(History.CausalLink::from));
    BitSet future = new BitSet(history.size());
    while (!pending.isEmpty()) {
      for (int e = pending.popInt(); e != History.NONE && !future.get(e); e = nextInProcess[e]) {
        future.set(e);
        links.getOrDefault(e, List.of()).forEach(link -> pending.add(link.to()));
        if (history.type(e) == EventType.SEND) {
          for (int receipt = nextReceipt[e]; receipt >= 0; receipt = nextReceipt[receipt]) {
            pending.add(receipt);
          }
        }
      }
    }
    return future;
  }
}
