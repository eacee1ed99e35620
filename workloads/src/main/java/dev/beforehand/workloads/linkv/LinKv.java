package dev.beforehand.workloads.linkv;

import dev.beforehand.checker.Property;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.IndependentKeys;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Wire;
import dev.beforehand.impl.workloads.RegisterWorkload;
import dev.beforehand.impl.workloads.Workloads;
import dev.beforehand.workloads.WorkloadDefinition;
import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The clients of registers for a run in real time. As in Maelstrom, they move to a fresh key every
 * few calls, write values from 0 to 4, and may try a cas before any write. At the end each reads
 * every key, so that no later write hides a lost one.
 */
public record LinKv() implements WorkloadDefinition<LinKv.Position> {

  private static final int VALUES = 5;
  private static final int CALLS_PER_CLIENT_AND_KEY = 5;
  private static final RegisterWorkload REGISTER = Workloads.register();

  /**
   * What one client remembers.
   *
   * @param key the key that all clients are at
   * @param seen the last value that it saw there
   * @param turn a number that rises with its calls, and varies its values
   */
  public record Position(int clients, long key, @Nullable Object seen, long turn) {}

  @Override
  public List<Property> ownProperties() {
    return List.of();
  }

  @Override
  public List<String> properties() {
    return REGISTER.properties();
  }

  @Override
  public Optional<String> model() {
    return REGISTER.model();
  }

  @Override
  public Position newClient(int client, int clients) {
    return new Position(clients, 0, null, client);
  }

  @Override
  public Position afterCallsOfAll(Position client, long calls) {
    long key = calls / ((long) CALLS_PER_CLIENT_AND_KEY * client.clients);
    return key == client.key ? client : new Position(client.clients, key, null, client.turn);
  }

  @Override
  public List<Invocation> next(Position client) {
    String key = Long.toString(client.key);
    long guess = client.turn % VALUES;
    List<Invocation> calls = new ArrayList<>();
    for (long value = 0; value < VALUES; value++) {
      // One read in five looks back, and one cas in five guesses though it knows better.
      calls.add(read(value == guess ? Math.max(0, client.key - 1) : client.key));
      calls.add(new Invocation(RegisterWorkload.WRITE, key, value));
      Object from =
          client.seen == null || value == client.turn / VALUES % VALUES ? guess : client.seen;
      calls.add(new Invocation(RegisterWorkload.CAS, key, List.of(from, value)));
    }
    return calls;
  }

  @Override
  public Position after(
      Position client, Invocation call, EventType outcome, @Nullable Object result) {
    Object seen = client.seen;
    if (outcome == EventType.OK && Long.toString(client.key).equals(call.key())) {
      Object argument = call.argument() instanceof List<?> pair ? pair.get(1) : call.argument();
      seen = argument == null ? result : argument;
    }
    return new Position(client.clients, client.key, seen, client.turn + 1);
  }

  @Override
  public List<Invocation> finalCalls(Position client) {
    // A view, since the list is asked for at each of these calls.
    return new AbstractList<>() {
      @Override
      public Invocation get(int key) {
        return read(key);
      }

      @Override
      public int size() {
        return Math.toIntExact(client.key + 1);
      }
    };
  }

  private static Invocation read(long key) {
    return new Invocation(RegisterWorkload.READ, Long.toString(key), null);
  }

  @Override
  public boolean isEventual() {
    return false;
  }

  @Override
  public boolean succeedsAlone(Invocation call) {
    return REGISTER.succeedsAlone(call);
  }

  @Override
  public Optional<Duration> timeout() {
    return REGISTER.timeout();
  }

  @Override
  public Wire wire() {
    return REGISTER.wire();
  }

  /** Maelstrom records each value as {@code [key value]}, and so a read as {@code [key nil]}. */
  @Override
  public History interpret(History history) {
    boolean wrapped = false;
    for (int event = 0; event < history.size(); event++) {
      if (history.type(event) == EventType.INVOKE) {
        if (history.key(event) != null
            || !(history.value(event) instanceof List<?> pair && pair.size() == 2)) {
          return history;
        }
        wrapped |= pair.get(1) == null || pair.get(1) instanceof List;
      }
    }
    return wrapped && history.isFromJepsen()
        ? history.rewritten(event -> IndependentKeys.unwrapped(history.event(event)))
        : history;
  }
}
