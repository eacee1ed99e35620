package dev.beforehand.harness;

import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.Timestamp;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.locks.LamportMutex;
import dev.beforehand.impl.locks.LamportMutex.Message;
import dev.beforehand.impl.locks.LamportMutex.State;
import java.util.List;
import java.util.Locale;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** Lamport's mutex and clock with one change each, and what that breaks with no fault. */
public final class Mutants {
  /** A method source: each harmful mutant, once with each property that it breaks. */
  public static final String HARMFUL = "dev.beforehand.harness.Mutants#harmful";

  /** A method source: the mutants that break nothing. */
  public static final String HARMLESS = "dev.beforehand.harness.Mutants#harmless";

  /** A changed mutex or clock. It {@code breaks} at least these properties, or none at all. */
  public record Mutant(String name, Protocol<?, ?> protocol, Clock clock, List<String> breaks) {
    public Experiment experiment() {
      return Beforehand.test(protocol).clock(clock);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private enum Change {
    BOTH_WIN_A_TIE("exclusion"),
    BOTH_LOSE_A_TIE("progress"),
    WAITS_FOR_ONE_PEER_LESS("exclusion"),
    IGNORES_THE_QUEUE("exclusion"),
    QUEUE_BY_ID("exclusion"),
    QUEUE_BY_ARRIVAL("exclusion"),
    ANY_STAMP_COUNTS("exclusion"),
    RELEASE_NOT_BROADCAST("progress"),
    NO_ACK("progress"),
    EQUAL_STAMPS_COUNT,
    REVERSED_TIE_BREAK,
    ONLY_ACKS_COUNT;

    private final String breaks;

    Change() {
      this(null);
    }

    Change(String breaks) {
      this.breaks = breaks;
    }

    Mutant mutant() {
      return new Mutant(
          name().toLowerCase(Locale.ROOT).replace('_', ' '),
          new Mutex(this),
          new LamportClock(),
          Stream.ofNullable(breaks).toList());
    }
  }

  private Mutants() {}

  static Stream<Arguments> harmful() {
    return all().stream()
        .flatMap(mutant -> mutant.breaks().stream().map(lost -> Arguments.of(mutant, lost)));
  }

  static Stream<Mutant> harmless() {
    return all().stream().filter(mutant -> mutant.breaks().isEmpty());
  }

  public static List<Mutant> all() {
    Stream<Mutant> clocks =
        Stream.of(
            new Mutant(
                "no max on receipt",
                new LamportMutex(),
                new Counter((own, carried) -> own + 1),
                List.of("clock-condition", "progress")),
            new Mutant(
                "no tick on receipt",
                new LamportMutex(),
                new Counter(Math::max),
                List.of("clock-condition")));
    return Stream.concat(clocks, Stream.of(Change.values()).map(Change::mutant)).toList();
  }

  private record Counter(LongBinaryOperator onReceipt) implements Clock {
    @Override
    public Stamp initial() {
      return new Stamp.Scalar(0);
    }

    @Override
    public Stamp tick(Stamp last, String process, long now) {
      return new Stamp.Scalar(((Stamp.Scalar) last).value() + 1);
    }

    @Override
    public Stamp receive(Stamp last, Stamp carried, String process, long now) {
      return new Stamp.Scalar(
          onReceipt.applyAsLong(((Stamp.Scalar) last).value(), ((Stamp.Scalar) carried).value()));
    }
  }

  private record Mutex(Change change) implements Protocol<State, Message> {
    @Override
    public State initial(Context<Message> context) {
      return new State(List.of(new Timestamp(context.stamp(), 0)), null, List.of());
    }

    @Override
    public State onRequest(State state, Context<Message> context) {
      Timestamp own = new Timestamp(context.broadcast(Message.REQUEST), context.self());
      return enter(new State(with(state.queue(), own), own, context.peers()), context);
    }

    @Override
    public State onRelease(State state, Context<Message> context) {
      if (change != Change.RELEASE_NOT_BROADCAST) {
        context.broadcast(Message.RELEASE);
      }
      return new State(without(state.queue(), context.self()), null, List.of());
    }

    @Override
    public State onMessage(State state, Received<Message> in, Context<Message> context) {
      if (in.message() == Message.REQUEST && change != Change.NO_ACK) {
        context.send(in.from(), Message.ACK);
      }
      List<Timestamp> queue =
          switch (in.message()) {
            case REQUEST -> with(state.queue(), in.timestamp());
            case RELEASE -> without(state.queue(), in.from());
            case ACK -> state.queue();
          };
      List<Integer> awaited =
          state.awaited().stream()
              .filter(peer -> peer != in.from() || !counts(in, state.pending()))
              .toList();
      return enter(new State(queue, state.pending(), awaited), context);
    }

    private boolean counts(Received<Message> in, Timestamp own) {
      int order = in.stamp().compareTo(own.stamp());
      return switch (change) {
        case ANY_STAMP_COUNTS -> true;
        case EQUAL_STAMPS_COUNT -> order >= 0;
        case ONLY_ACKS_COUNT -> order > 0 && in.message() == Message.ACK;
        default -> order > 0;
      };
    }

    private State enter(State state, Context<Message> context) {
      Timestamp own = state.pending();
      int excused = change == Change.WAITS_FOR_ONE_PEER_LESS ? 1 : 0;
      if (own == null
          || state.awaited().size() > excused
          || state.queue().stream()
              .anyMatch(other -> !other.equals(own) && isAhead(other, own, state.queue()))) {
        return state;
      }
      context.grant();
      return new State(state.queue(), null, List.of());
    }

    private boolean isAhead(Timestamp other, Timestamp own, List<Timestamp> queue) {
      int order = other.stamp().compareTo(own.stamp());
      return switch (change) {
        case BOTH_WIN_A_TIE -> order < 0;
        case BOTH_LOSE_A_TIE -> order <= 0;
        case REVERSED_TIE_BREAK -> order < 0 || (order == 0 && other.process() > own.process());
        case IGNORES_THE_QUEUE -> false;
        case QUEUE_BY_ID -> other.process() < own.process();
        default -> queue.indexOf(other) < queue.indexOf(own);
      };
    }

    private List<Timestamp> with(List<Timestamp> queue, Timestamp request) {
      Stream<Timestamp> longer = Stream.concat(queue.stream(), Stream.of(request));
      return (change == Change.QUEUE_BY_ARRIVAL ? longer : longer.sorted()).toList();
    }

    private static List<Timestamp> without(List<Timestamp> queue, int process) {
      return queue.stream().filter(request -> request.process() != process).toList();
    }

    @Override
    public Traits traits() {
      return new LamportMutex().traits();
    }
  }
}
