package dev.beforehand.faults.net;

import dev.beforehand.faults.Clients;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Patience;
import dev.beforehand.faults.Scenario;
import dev.beforehand.histories.Durations;
import dev.beforehand.histories.Ending;
import dev.beforehand.impl.Effect;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Ends a run that does not fall silent by itself. It counts rounds in which every process has
 * answered, and not time, so a machine that is slow or suspended uses up no patience.
 */
final class Vigil {
  private static final long ROUND_NANOS = 100 * Durations.MILLISECOND;
  private static final int MAX_SILENT_ROUNDS = 600;
  private static final int MAX_ENTRIES_WITHOUT_CLIENT = 500_000;

  private final Conductor conductor;
  private final Cast cast;
  private final Monkey monkey;
  private final Patience patience;
  private final Pace pace;
  private final long healed;
  private final Map<Integer, Streak> silences = new HashMap<>();
  private final Map<String, Streak> jams = new HashMap<>();
  private final Streak quiet = new Streak();
  private final Streak flood = new Streak();

  /** Counts how often in a row something has stayed the same. */
  private static final class Streak {
    private Object last = "";
    private long length;

    long add(Object now, boolean counts) {
      length = counts && now.equals(last) ? length + 1 : 0;
      last = now;
      return length;
    }
  }

  Vigil(Conductor conductor, Cast cast, Monkey monkey, Scenario scenario, Pace pace) {
    this.conductor = conductor;
    this.cast = cast;
    this.monkey = monkey;
    this.patience = new Patience(scenario);
    this.pace = pace;
    this.healed =
        scenario.plan().stream()
            .filter(fault -> fault.kind() != FaultKind.DELAY)
            .mapToLong(Fault::endNanos)
            .max()
            .orElse(0);
  }

  void see(Entry.Taken step, long clientActive) {
    for (Effect effect : step.effects()) {
      if (effect instanceof Effect.SetTimer timer) {
        patience.allowFor(timer.delayNanos());
      }
    }
    if (flood.add(clientActive, true) > MAX_ENTRIES_WITHOUT_CLIENT) {
      conductor.doubt(MAX_ENTRIES_WITHOUT_CLIENT + " steps in a row served no client");
    }
  }

  /** Plans the next round. */
  void watch(Clients clients, Chronicle chronicle) {
    conductor.at(
        pace.now() + ROUND_NANOS / pace.slowdown(),
        () -> {
          if (allHaveAnswered()) {
            round(clients, chronicle);
          }
          watch(clients, chronicle);
        });
  }

  private boolean allHaveAnswered() {
    boolean all = true;
    for (Life life : cast.all()) {
      all &= !life.owesAnswer();
      Streak silence = silences.computeIfAbsent(life.id, any -> new Streak());
      if (silence.add(life.lastTime, life.owesAnswer() && life.pauses == 0) > MAX_SILENT_ROUNDS) {
        conductor.doubt(life.name() + " stopped answering; a handler of it may never end");
      }
    }
    return all;
  }

  private void round(Clients clients, Chronicle chronicle) {
    boolean calm = !clients.anyPlans() && !monkey.obstructs() && pace.now() > healed;
    long rounds =
        quiet.add(List.of(clients.lastActive(), chronicle.faultCount(), monkey.changes()), calm);
    long enough = patience.nanos() / ROUND_NANOS * pace.slowdown() + 1;
    boolean jammed = longestJam() > enough / 2;
    if (rounds < enough) {
      // A paused process has nothing to answer for, and its pause must not seem to matter.
      cast.all().stream()
          .filter(life -> life.pauses == 0)
          .forEach(life -> life.order(Order.Simple.PING));
    } else if (jammed) {
      conductor.doubt("messages are stuck between the processes with no fault to hold them");
    } else if (clients.anyWaits()) {
      conductor.stop(Ending.gaveUp(pace.now(), patience.nanos()));
    } else {
      conductor.doubt(
          "messages still cause messages long after the workload ended (if that is by design, say"
              + " Traits.neverQuiet)");
    }
  }

  private long longestJam() {
    long longest = 0;
    for (Life from : cast.all()) {
      for (Life to : cast.all()) {
        Streak jam = jams.computeIfAbsent(Wire.link(from.id, to.id), any -> new Streak());
        long arrived = to.tally.arrived().get(from.process);
        longest = Math.max(longest, jam.add(arrived, Cast.inFlight(from, to) > 0));
      }
    }
    return longest;
  }
}
