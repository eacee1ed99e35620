package dev.beforehand.faults.live;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** How a run ends, on a system that answers as each test says. */
@Timeout(60)
class LiveClientsTest implements Deployment {
  private static final long PATIENCE = 200 * Durations.MILLISECOND;
  private static final Invocation ADD = Invocation.of("add");
  private static final List<Invocation> READS =
      List.of(Invocation.of("read"), Invocation.of("size"));

  private final LiveRun run = new LiveRun(System.nanoTime());
  private final FaultTracker faults = new FaultTracker(run::now, fault -> corrected -> {});
  private final List<Call> calls = new ArrayList<>();
  private BiConsumer<Call, Consumer<Completion>> system =
      (call, done) -> soon(done, Completion.ok(null));

  /** Each client adds until so many of its calls have succeeded. */
  private record Adds(int count, List<Invocation> atTheEnd) implements Workload<Integer> {
    @Override
    public List<String> properties() {
      return List.of();
    }

    @Override
    public Integer newClient(int client, int clients) {
      return 0;
    }

    @Override
    public List<Invocation> next(Integer added) {
      return added < count ? List.of(ADD) : List.of();
    }

    @Override
    public Integer after(Integer added, Invocation call, EventType outcome, Object result) {
      return outcome == EventType.OK ? added + 1 : added;
    }

    @Override
    public boolean succeedsAlone(Invocation call) {
      return true;
    }

    @Override
    public List<Invocation> finalCalls(Integer added) {
      return atTheEnd;
    }
  }

  @Test
  void aWorkloadThatRunsOutOfCallsSettles() throws InterruptedException {
    assertThat(play(new Adds(3, List.of()))).isEqualTo(Ending.SETTLED);
    assertThat(calls).hasSize(6);
  }

  @Test
  void finalCallsComeInOrderOnceTheFaultsHaveHealedAndTheSystemHasHadTime()
      throws InterruptedException {
    Fault pause = Fault.pause(ofMillis(100), ofMillis(200), 0);
    assertThat(play(new Adds(1, READS), pause)).isEqualTo(Ending.SETTLED);
    assertThat(calls)
        .filteredOn(Call::isFinal)
        .hasSize(4)
        .allMatch(call -> call.time() > pause.endNanos() + PATIENCE / 2)
        .filteredOn(call -> call.client() == 1)
        .extracting(Call::invocation)
        .isEqualTo(READS);
  }

  @Test
  void aCallThatIsNeverAnsweredGetsTheWholePatience() throws InterruptedException {
    system = (call, done) -> {};
    Ending ending = play(new Adds(1, List.of()));
    assertThat(ending.state()).isEqualTo(Ending.State.UNSETTLED);
    assertThat(ending.time() - calls.get(0).time()).isGreaterThan(ending.patience());
  }

  @Test
  void aStallOfTheHarnessDoesNotUseUpThePatience() throws InterruptedException {
    system =
        (call, done) -> {
          long end = calls.size() == 1 ? run.now() + 3 * PATIENCE : 0;
          while (run.now() < end) {
            LockSupport.parkNanos(Durations.MILLISECOND);
          }
          // The answer is taken only after the check for the end that fell due meanwhile.
          soon(done, Completion.ok(null));
        };
    assertThat(play(new Adds(1, List.of()))).isEqualTo(Ending.SETTLED);
  }

  @Test
  void clientsThatAreAlwaysRefusedAskAloneBeforeAndAfterASilence() throws InterruptedException {
    system = (call, done) -> soon(done, Completion.fail("no"));
    Ending ending = play(new Adds(1, List.of()));
    assertThat(ending.state()).isEqualTo(Ending.State.SETTLED);
    assertThat(ending.patience()).isGreaterThan(PATIENCE);
    assertThat(calls.subList(calls.size() - 6, calls.size()))
        .extracting(Call::client)
        .containsExactly(1, 1, 1, 0, 0, 0);
  }

  @Test
  void aSystemThatServesOnceItIsLeftAloneIsNotStuck() throws InterruptedException {
    AtomicLong lastAsked = new AtomicLong();
    AtomicBoolean rested = new AtomicBoolean();
    system =
        (call, done) -> {
          rested.compareAndSet(false, call.time() - lastAsked.getAndSet(call.time()) >= PATIENCE);
          soon(done, rested.get() ? Completion.ok(null) : Completion.fail("busy"));
        };
    assertThat(play(new Adds(2, List.of()))).isEqualTo(Ending.SETTLED);
    assertThat(rested).isTrue();
  }

  private void soon(Consumer<Completion> done, Completion answer) {
    run.at(run.now(), () -> done.accept(answer));
  }

  private Ending play(Workload<?> workload, Fault... plan) throws InterruptedException {
    DurationRange none = DurationRange.exactly(0);
    var load = new LiveClients.Load(2, none, none, 0, 0, PATIENCE);
    var clients = new LiveClients<>(run, this, workload, load, new SplittableRandom(1));
    try (run) {
      run.execute(
          () -> {
            run.follow(List.of(plan), this, () -> {});
            clients.start(0);
            clients.start(1);
          });
      return run.await();
    }
  }

  @Override
  public boolean wantsCalls(int client) {
    return true;
  }

  @Override
  public void send(Call call, Consumer<Completion> done) {
    calls.add(call);
    system.accept(call, done);
  }

  @Override
  public void ended(Call call, Completion end, long time) {}

  @Override
  public FaultTracker.InjectedFault begin(Fault fault) {
    return faults.begin(fault.kind(), null, run.now(), fault::applied);
  }
}
