package dev.beforehand.harness.explore;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Move.Kind;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Input.Simple;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Traits;
import java.util.Arrays;
import java.util.List;

/**
 * The rules of the search: what may happen next in a state. They are those of the simulator without
 * its time, so any step may be put off for any number of others, which is all that delay, pause and
 * partition do. It is for one thread at a time.
 */
final class Expander {
  final Successors next;
  final Stepper stepper;

  private final Model model;
  private final Layout layout;
  private final Exploration settings;
  private final int nodes;
  private final int requests;
  private final boolean reorders;
  private final boolean loses;
  private final boolean duplicates;
  private final boolean crashes;
  private final boolean restarts;
  private final boolean watchesBusy;
  private final Site[] sites;

  // The state that is being expanded.
  private long[] keys = new long[0];
  private int at;
  private int index;
  private boolean mayFault;
  private boolean anyWaits;

  Expander(Model model, Layout layout) {
    Scope scope = model.scope;
    this.model = model;
    this.layout = layout;
    this.next = new Successors(model, layout);
    this.stepper = new Stepper(model, next);
    this.settings = scope.settings();
    this.nodes = model.nodes;
    this.requests = scope.requests();
    this.reorders = scope.has(FaultKind.REORDER);
    this.loses = scope.has(FaultKind.LOSS);
    this.duplicates = scope.has(FaultKind.DUPLICATE);
    this.crashes = scope.has(FaultKind.CRASH);
    this.restarts = scope.has(FaultKind.RESTART);
    this.watchesBusy = model.watches.contains(Model.Watch.BUSY_STEPS);
    this.sites = new Site[nodes];
  }

  /** Makes the successors of some states on one page of the trail. */
  void expand(Trail trail, int from, int to) {
    next.clear();
    keys = trail.keysAround(from);
    for (index = from; index < to; index++) {
      at = index % Trail.PAGE * layout.words;
      look();
      if (index == Trail.ROOT) {
        start();
      } else {
        expand();
      }
    }
    next.sortByShard();
  }

  private void look() {
    int holders = 0;
    int down = 0;
    anyWaits = false;
    for (int process = 0; process < nodes; process++) {
      Site site = model.steps.sitesOf(process).get(get(model.sites + process));
      sites[process] = site;
      holders |= site.phase == Phase.HOLDING ? 1 << process : 0;
      down |= site.phase == Phase.DOWN ? 1 << process : 0;
      anyWaits |= site.phase == Phase.WAITING;
    }
    stepper.holders = holders;
    stepper.gone = restarts || index == Trail.ROOT ? 0 : down;
    mayFault =
        (reorders || loses || duplicates || crashes || restarts)
            && get(model.faultsMade) < settings.faults;
  }

  private void start() {
    begin(Choice.NONE);
    for (int process = 0; process < nodes; process++) {
      if (!stepper.step(process, sites[process], Steps.input(Simple.START), 0)) {
        return;
      }
    }
    next.keep();
  }

  private void expand() {
    boolean obliged = false;
    boolean timersSet = false;
    for (int process = 0; process < nodes; process++) {
      Site site = sites[process];
      if (site.phase == Phase.DOWN) {
        obliged |= whileDown(process);
      } else {
        obliged |= client(process, site);
        obliged |= deliveries(process);
        obliged |= dueTimers(process, site);
        timersSet |= site.laterTimers.length > 0;
      }
    }
    if (timersSet) {
      laterTimers(obliged || !anyWaits);
    } else if (!obliged && anyWaits) {
      see(Sign.STUCK.bit | (get(model.overtaken) == 0 ? 0 : Sign.OVERTAKEN.bit));
    }
    if (get(model.appMessagesMade) < settings.appMessages) {
      application();
    }
    if (mayFault || duplicates) {
      faults();
    }
    if (!settings.invariants.isEmpty()) {
      testInvariants();
    }
  }

  /** This and the next few say whether any of their moves is obliged to happen. */
  private boolean client(int process, Site site) {
    if (site.phase == Phase.HOLDING) {
      begin(Choice.of(Kind.RELEASE, process));
      finish(process, Steps.input(Simple.RELEASE), 0);
      return true;
    }
    if (site.phase == Phase.IDLE && get(model.requestsMade + process) < requests) {
      begin(Choice.of(Kind.REQUEST, process));
      if (requests != Traits.UNBOUNDED) {
        next.increment(model.requestsMade + process);
      }
      finish(process, Steps.input(Simple.REQUEST), 0);
    }
    return false;
  }

  private boolean deliveries(int to) {
    boolean any = false;
    for (int from = 0; from < nodes; from++) {
      if (get(model.link(from, to)) != 0) {
        deliver(from, to, 0, false);
        any = true;
      }
    }
    return any;
  }

  private boolean dueTimers(int process, Site site) {
    for (int timer : site.dueTimers) {
      begin(Choice.of(Kind.TIMER, process, 0, timer));
      if (countBusyStep()) {
        finish(process, Steps.timer(timer), 0);
      }
    }
    return site.dueTimers.length > 0;
  }

  /** What arrives while a process is down is dropped. What is still on its way then is not. */
  private boolean whileDown(int process) {
    if (!restarts) {
      return false;
    }
    begin(Choice.of(Kind.RESTART, process));
    finish(process, Steps.input(Simple.RESTART), 0);
    for (int from = 0; from < nodes; from++) {
      int length = line(model.link(from, process)).letters.length;
      int reach = reorders && mayFault && from != process ? length : Math.min(length, 1);
      for (int position = 0; position < reach; position++) {
        drop(Kind.DELIVER, from, process, position);
      }
    }
    return !crashes;
  }

  /** Overtaking, and leaving a copy behind, each cost a fault. */
  private void deliver(int from, int to, int position, boolean keepCopy) {
    int link = model.link(from, to);
    begin(Choice.of(Kind.DELIVER, to, from, position) | (keepCopy ? Choice.KEEP_COPY : 0));
    Line line = next.line(link);
    long letter = line.letters[position];
    next.set(link, line.without(position).id);
    if (position > 0) {
      next.increment(model.faultsMade);
    }
    if (keepCopy) {
      // The copy needs no marks: its receiver gets them now.
      int copies = model.copiesOf(link);
      next.set(copies, next.line(copies).plus(Line.letter(Line.messageOf(letter), 0)).id);
      next.increment(model.faultsMade);
    }
    if (countBusyStep()) {
      finish(to, Line.messageOf(letter), Line.marksOf(letter));
    }
  }

  private void drop(Kind kind, int from, int to, int position) {
    int link = model.link(from, to);
    begin(Choice.of(kind, to, from, position));
    next.set(link, next.line(link).without(position).id);
    if (kind == Kind.LOSE || position > 0) {
      next.increment(model.faultsMade);
    }
    next.keep();
  }

  /** Any timer may run out next, whatever its length. Two bounds keep retries finite. */
  private void laterTimers(boolean early) {
    int counter = early ? model.earlyTimers : model.timeouts;
    if (get(counter) == (early ? settings.earlyTimers : settings.timeouts)) {
      see(early ? 0 : Sign.RETRIES.bit);
      return;
    }
    for (int process = 0; process < nodes; process++) {
      for (int timer : sites[process].laterTimers) {
        begin(Choice.of(Kind.TIMER, process, 0, timer));
        next.increment(counter);
        finish(process, Steps.timer(timer), 0);
      }
    }
  }

  private void application() {
    for (int process = 0; process < nodes; process++) {
      for (int to = 0; to < nodes && sites[process].phase != Phase.DOWN; to++) {
        boolean local = to == process;
        begin(local ? Choice.of(Kind.LOCAL, process) : Choice.of(Kind.TELL, process, to, 0));
        next.increment(model.appMessagesMade);
        finish(process, local ? Steps.input(Simple.LOCAL) : Steps.tell(to), 0);
      }
    }
  }

  private void faults() {
    for (int to = 0; to < nodes; to++) {
      if (sites[to].phase == Phase.DOWN) {
        continue;
      }
      for (int from = 0; from < nodes; from++) {
        // What a process sends to itself crosses no link.
        if (mayFault && from != to) {
          strikeLink(from, to);
        }
        if (duplicates) {
          deliverCopies(from, to);
        }
      }
      if (mayFault && (crashes || restarts)) {
        crash(to);
      }
    }
  }

  private void strikeLink(int from, int to) {
    int length = line(model.link(from, to)).letters.length;
    int faultsLeft = settings.faults - get(model.faultsMade);
    // Without reordering, a message might as well be lost only when its turn has come.
    for (int position = 0; position < Math.min(length, reorders ? length : 1); position++) {
      if (position > 0) {
        deliver(from, to, position, false);
      }
      if (duplicates && faultsLeft > Math.min(position, 1)) {
        deliver(from, to, position, true);
      }
      if (loses) {
        drop(Kind.LOSE, from, to, position);
      }
    }
  }

  private void deliverCopies(int from, int to) {
    int slot = model.copiesOf(model.link(from, to));
    Line copies = line(slot);
    for (int position = 0; position < copies.letters.length; position++) {
      int choice = Choice.of(Kind.DUPLICATE, to, from, position);
      int message = Line.messageOf(copies.letters[position]);
      begin(choice);
      next.set(slot, copies.without(position).id);
      finish(to, message, 0);
      if (mayFault) {
        begin(choice | Choice.KEEP_COPY);
        next.increment(model.faultsMade);
        finish(to, message, 0);
      }
    }
  }

  private void crash(int process) {
    begin(Choice.of(Kind.CRASH, process));
    next.increment(model.faultsMade);
    if (!stepper.step(process, sites[process], Steps.input(Simple.CRASH), 0)) {
      return;
    }
    if (!restarts) {
      // Nothing about a process that is gone for good can matter again, but to an invariant.
      if (settings.invariants.isEmpty()) {
        next.set(model.sites + process, 0);
      }
      next.set(model.requestsMade + process, 0);
      next.set(model.known + process, 0);
      for (int from = 0; from < nodes; from++) {
        next.set(model.link(from, process), 0);
        next.set(model.copiesOf(model.link(from, process)), 0);
      }
    }
    next.keep();
  }

  /** Counts a step that is taken while a client waits, unless there have been too many in a row. */
  private boolean countBusyStep() {
    if (!watchesBusy || !anyWaits) {
      return true;
    }
    if (get(model.busySteps) == model.maxBusySteps) {
      see(Sign.BUSY.bit);
      return false;
    }
    next.increment(model.busySteps);
    return true;
  }

  private void testInvariants() {
    List<ProcessState> processes = Arrays.stream(sites).map(site -> site.key.process()).toList();
    for (int i = 0; i < settings.invariants.size(); i++) {
      Exploration.Invariant invariant = settings.invariants.get(i);
      try {
        see(invariant.test().test(processes) ? 0 : Sign.ofInvariant(i));
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        throw new InputException("the invariant '" + invariant.name() + "' threw " + e);
      }
    }
  }

  private void begin(int choice) {
    next.begin(keys, at, Trail.edge(index, choice));
  }

  private void finish(int process, int input, int marks) {
    if (stepper.step(process, sites[process], input, marks)) {
      next.keep();
    }
  }

  private void see(long signs) {
    next.sightings.note(signs, Trail.edge(index, Choice.NONE));
  }

  private int get(int slot) {
    return layout.get(keys, at, slot);
  }

  private Line line(int slot) {
    return model.lines[slot].pool.get(get(slot));
  }
}
