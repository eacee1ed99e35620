package dev.beforehand.impl.step;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Client;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Context} that a handler gets for one step. It ticks the clock, collects the effects,
 * and refuses those that the API forbids, such as a grant that nobody asked for.
 */
final class StepContext<M> implements Context<M>, NodeStep {
  private static final int MAX_EFFECTS = 100_000;

  final List<Effect> effects = new ArrayList<>(4);
  Stamp stamp;
  Phase phase;
  List<String> timers;
  Client client;
  private final StepFunction function;
  private final int self;
  private final long now;
  private final RandomSource random;
  private final @Nullable StepOutputs outputs;
  private List<Integer> draws = List.of();
  private int ticks;
  private boolean readTime;

  StepContext(
      StepFunction function,
      int self,
      ProcessState before,
      long now,
      RandomSource random,
      @Nullable StepOutputs outputs) {
    this.function = function;
    this.self = self;
    this.stamp = before.clock();
    this.phase = before.phase();
    this.timers = before.timers();
    this.now = now;
    this.client = before.client();
    this.random = random;
    this.outputs = outputs;
  }

  Step finish(Object state) {
    return new Step(
        new ProcessState(state, stamp, phase, timers, client), effects, readTime, draws);
  }

  /** Stamps an event, if there is a clock. A receipt passes the stamp that its message carried. */
  @Nullable Stamp tick(@Nullable Stamp carried) {
    if (!function.hasClock) {
      return null;
    }
    Clock clock = function.clock();
    String name = StepFunction.name(self);
    // No two events happen in the same nanosecond, or a wall clock would fail with no skew at all.
    long at = now + ticks++;
    Stamp next =
        carried == null ? clock.tick(stamp, name, at) : clock.receive(stamp, carried, name, at);
    if (next == null || next.getClass() != stamp.getClass()) {
      throw new ContextMisuseException(
          "got " + next + " from the clock, which is not of the kind of " + stamp);
    }
    stamp = next;
    return next;
  }

  void add(Effect effect) {
    if (effects.size() == MAX_EFFECTS) {
      throw new ContextMisuseException(
          "never ends: it sent or set " + MAX_EFFECTS + " things in one step");
    }
    effects.add(effect);
  }

  @Override
  public void wrote(String words, Runnable undo) {
    noteOutput(new StepOutputs.Write(words, undo));
  }

  @Override
  public boolean isThreaded() {
    return function.traits().isThreaded();
  }

  @Override
  public long trueNanos() {
    return outputs == null ? now : outputs.trueNanos;
  }

  @Override
  public boolean keepsLog() {
    return outputs != null && outputs.keepsLog;
  }

  @Override
  public void log(String line) {
    if (outputs != null) {
      outputs.log(line);
    }
  }

  private void noteOutput(StepOutputs.@Nullable Write write) {
    if (outputs != null && outputs.size() < MAX_EFFECTS) {
      outputs.add(this, write);
    }
  }

  Stamp transmit(int to, @Nullable Object message) {
    if (message == null) {
      throw new ContextMisuseException("sent null as a message");
    }
    noteOutput(null);
    add(new Effect.Send(to, message, tick(null)));
    return stamp;
  }

  @Override
  public int self() {
    return self;
  }

  @Override
  public int nodes() {
    return function.nodes();
  }

  @Override
  public List<Integer> peers() {
    return function.peers(self);
  }

  @Override
  public List<Integer> servers() {
    return function.servers();
  }

  @Override
  public int random(int bound) {
    if (bound < 1) {
      throw new ContextMisuseException(
          "drew a random number below " + bound + ", and there is none");
    }
    if (draws.size() == MAX_EFFECTS) {
      throw new ContextMisuseException(
          "never ends: it drew " + MAX_EFFECTS + " random numbers in one step");
    }
    if (draws.isEmpty()) {
      draws = new ArrayList<>();
    }
    int value = random.draw(bound);
    draws.add(value);
    return value;
  }

  @Override
  public Stamp stamp() {
    // The model checker passes null to find out whether a handler asks for the stamp.
    return requireNonNull(stamp);
  }

  @Override
  public long now() {
    readTime = true;
    return now;
  }

  @Override
  public Stamp send(int to, M message) {
    if (to < 0 || to >= nodes()) {
      throw new ContextMisuseException(
          "sent to the unknown process %d; the processes are 0 to %d".formatted(to, nodes() - 1));
    }
    return transmit(to, message);
  }

  @Override
  public Stamp broadcast(M message) {
    return transmit(Effect.Send.ALL, message);
  }

  @Override
  public void setTimer(String timer, Duration delay) {
    if (delay.isNegative() || delay.toDays() > 365) {
      throw new ContextMisuseException(
          "set the timer " + timer + " to " + delay + ", outside 0 to 365 days");
    }
    add(new Effect.SetTimer(timer, delay.toNanos()));
    if (!timers.contains(timer)) {
      String[] more = timers.toArray(new String[timers.size() + 1]);
      more[timers.size()] = timer;
      Arrays.sort(more);
      timers = List.of(more);
    }
  }

  @Override
  public void cancelTimer(String timer) {
    if (timers.contains(timer)) {
      add(new Effect.CancelTimer(timer));
      unset(timer);
    }
  }

  void unset(String timer) {
    String[] rest = new String[timers.size() - 1];
    int gone = timers.indexOf(timer);
    for (int i = 0; i < rest.length; i++) {
      rest[i] = timers.get(i < gone ? i : i + 1);
    }
    timers = List.of(rest);
  }

  /** Makes the call of this place among those that the workload offers. */
  Request call(int choice) {
    return call(client.next().get(choice), false);
  }

  Request finalCall(int index) {
    return call(client.finalCalls(function.traits().workload()).get(index), true);
  }

  private Request call(Invocation call, boolean isFinal) {
    add(new Effect.Invoke(call.name(), call.key(), call.argument(), isFinal));
    Request request = new Request(self, client.calls(), call);
    int calls = client.calls() + (function.numbersRequests() ? 1 : 0);
    client = new Client(client.state(), List.of(), false, request, calls);
    phase = Phase.WAITING;
    return request;
  }

  @Override
  public void ok(Request request, @Nullable Object result) {
    if (isOpen(request)) {
      complete(
          request,
          new Effect.Ok(request.name(), request.key(), result, null, null),
          EventType.OK,
          result);
    }
  }

  @Override
  public void fail(Request request) {
    if (isOpen(request)) {
      complete(request, new Effect.Fail(request.name(), request.key()), EventType.FAIL, null);
    }
  }

  @Override
  public void info(Request request) {
    if (isOpen(request)) {
      complete(request, new Effect.Info(request.name(), request.key()), EventType.INFO, null);
    }
  }

  @Override
  public void grant() {
    grantWith(null, null);
  }

  @Override
  public void grant(long token) {
    grantWith(token, null);
  }

  @Override
  public void grant(long token, Duration lease) {
    grantWith(token, lease.toNanos());
  }

  private void grantWith(@Nullable Long token, @Nullable Long leaseNanos) {
    Request request = awaited("made a grant");
    if (!request.name().equals(Event.ACQUIRE)) {
      throw new ContextMisuseException(
          request.name().equals(Event.STAMP)
              ? "called grant, but its traits say that it is a global clock"
              : "called grant, but its client called " + request.name() + "; answer that with ok");
    }
    complete(
        request,
        new Effect.Ok(Event.ACQUIRE, request.key(), null, token, leaseNanos),
        EventType.OK,
        null);
  }

  @Override
  public void answer(long value) {
    Request request = awaited("gave an answer");
    if (!request.name().equals(Event.STAMP)) {
      throw new ContextMisuseException(
          "called answer, which needs Traits.globalClock(); a lock calls grant, and others ok");
    }
    ok(request, value);
  }

  @Override
  public void fail() {
    fail(awaited("failed a request"));
  }

  /** The open request, for an answer that does not name it. */
  private Request awaited(String act) {
    Request open = client.open();
    if (function.timesOut()) {
      throw new ContextMisuseException(
          act + " without naming the request, although its client may have gone on to another");
    }
    if (open == null || open.name().equals(Event.RELEASE)) {
      throw new ContextMisuseException(
          act
              + " that nobody asked for: its client "
              + (phase == Phase.HOLDING ? "already holds the lock" : "has no request open"));
    }
    return open;
  }

  private boolean isOpen(Request request) {
    if (request.client() != self) {
      throw new ContextMisuseException(
          "answered a request that was made at process %d; send the answer there"
              .formatted(request.client()));
    }
    Request open = client.open();
    return open != null && open.number() == request.number();
  }

  private void complete(
      Request request, Effect answer, EventType outcome, @Nullable Object result) {
    noteOutput(null);
    add(answer);
    try {
      ready(client.complete(function.traits().workload(), outcome, result));
    } catch (IllegalArgumentException e) {
      throw new ContextMisuseException(
          "answered %s with %s, but %s"
              .formatted(request.name(), PlainValues.json(result), e.getMessage()));
    }
  }

  /** Goes on with a client that has no call open. */
  void ready(Client next) {
    client = next;
    phase = next.holds() ? Phase.HOLDING : Phase.IDLE;
  }
}
