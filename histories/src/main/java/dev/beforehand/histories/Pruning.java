package dev.beforehand.histories;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;

/** Removes from a history that was cut short the events whose causes it no longer has. */
final class Pruning {
  private Pruning() {}

  /** The history without the {@code pending} events and all that they happened before. */
  static History withoutFutureOf(History history, IntArrayList pending) {
    BitSet dropped = futureOf(history, pending);
    HistoryBuilder kept = History.builder().header(history.header()).end(history.ending());
    Deque<History.PlacedFault> faults = new ArrayDeque<>(history.faults());
    for (int event = 0; event <= history.size(); event++) {
      while (!faults.isEmpty() && faults.getFirst().position() == event) {
        kept.fault(faults.removeFirst().fault());
      }
      if (event < history.size() && !dropped.get(event)) {
        kept.add(history.event(event), history.origins.file(event), history.origins.line(event));
      }
    }
    return kept.build();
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
    BitSet future = new BitSet(history.size());
    while (!pending.isEmpty()) {
      for (int e = pending.popInt(); e != History.NONE && !future.get(e); e = nextInProcess[e]) {
        future.set(e);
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
