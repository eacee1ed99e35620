package dev.beforehand.histories;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.util.PlainValues;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the clients behind Jepsen's processes. After an {@code info} a client goes on under a new
 * process number, but it may still own the lock that it held.
 */
public final class JepsenClients {
  /** How many permits the semaphore of Jepsen's Hazelcast test has. */
  private static final int HAZELCAST_PERMITS = 2;

  private static final int MAX_CANDIDATES = 200;

  /** A process's first and last events. */
  private record Lifetime(int first, int last) {}

  private JepsenClients() {}

  /**
   * For each process that seems to continue another, the first process of that client. Jepsen adds
   * the number of clients to a process that ended in {@code info}, so this takes the number that
   * explains the most processes.
   */
  private static Map<String, String> firstProcesses(History history) {
    TreeMap<Long, Lifetime> lifetimes = new TreeMap<>();
    long[] numbers =
        history.processes().stream()
            .mapToLong(name -> name.matches("0|[1-9]\\d{0,14}") ? Long.parseLong(name) : -1)
            .toArray();
    for (int event = 0; event < history.size(); event++) {
      long number = numbers[history.process(event)];
      if (number >= 0) {
        lifetimes.merge(
            number, new Lifetime(event, event), (old, now) -> new Lifetime(old.first, now.last));
      }
    }
    List<Long> candidates =
        lifetimes.keySet().stream()
            .filter(
                ended -> history.type(requireNonNull(lifetimes.get(ended)).last) == EventType.INFO)
            .limit(5)
            .flatMap(
                ended ->
                    lifetimes.tailMap(ended + 2).keySet().stream()
                        .limit(MAX_CANDIDATES)
                        .map(next -> next - ended))
            .distinct()
            .sorted()
            .toList();
    Map<String, String> best = Map.of();
    for (long clients : candidates) {
      Map<String, String> found = firstProcesses(history, lifetimes, clients);
      best = found.size() >= best.size() ? found : best;
    }
    return best;
  }

  /** The same for this number of clients, and empty if it cannot be the number. */
  private static Map<String, String> firstProcesses(
      History history, Map<Long, Lifetime> lifetimes, long clients) {
    Map<String, String> firsts = new HashMap<>();
    for (Map.Entry<Long, Lifetime> process : lifetimes.entrySet()) {
      Lifetime before = lifetimes.get(process.getKey() - clients);
      if (before != null) {
        if (history.type(before.last) != EventType.INFO || before.last > process.getValue().first) {
          return Map.of();
        }
        String name = history.processName(before.last);
        firsts.put(process.getKey().toString(), firsts.getOrDefault(name, name));
      }
    }
    return firsts;
  }

  /** The history with one process for each client, if any was renumbered. */
  public static Optional<History> byClient(History history) {
    Map<String, String> firsts = firstProcesses(history);
    IntFunction<String> client =
        id -> firsts.getOrDefault(history.processName(id), history.processName(id));
    return firsts.isEmpty()
        ? Optional.empty()
        : Optional.of(
            history.rewritten(
                id -> history.event(id).copy(client.apply(id), history.type(id)).build()));
  }

  /** The history with permits, if it is of Hazelcast's semaphore or an event has "permits". */
  public static Optional<History> asSemaphore(History history) {
    boolean hazelcast = isHazelcastSemaphore(history);
    Permits permits = Permits.of(hazelcast ? HAZELCAST_PERMITS : Integer.MAX_VALUE);
    return hazelcast
            || IntStream.range(0, history.size())
                .anyMatch(id -> history.extra(id).containsKey(Permits.FIELD))
        ? Optional.of(history.with(CheckOptions.NONE.withPermits(permits)))
        : Optional.empty();
  }

  /** In the Hazelcast test, each grant names its client and call, and only a lock's has a fence. */
  private static boolean isHazelcastSemaphore(History history) {
    return history.isFromJepsen()
        && IntStream.range(0, history.size())
            .filter(
                id ->
                    history.type(id) == EventType.OK
                        && Event.ACQUIRE.equalsIgnoreCase(history.f(id)))
            .allMatch(
                grant ->
                    client(history, grant) != null
                        && history.value(grant) instanceof Map<?, ?> fields
                        && fields.containsKey("uid")
                        && history.token(grant) == History.ABSENT);
  }

  /** The client that a record of a lock operation names, as in Jepsen's Hazelcast test. */
  public static @Nullable String client(History history, int event) {
    Object details =
        history.value(event) instanceof Map
            ? history.value(event)
            : history.extra(event).get("debug");
    return isOfLock(history, event)
            && details instanceof Map<?, ?> fields
            && fields.get("client") != null
        ? PlainValues.text(fields.get("client"))
        : null;
  }

  /**
   * Reads a lock as Jepsen's Hazelcast test writes it: the {@code :fence} in a value becomes the
   * token, and the {@code :client} becomes the process, since it is what owns the lock.
   */
  static History withOwnersAndFences(History history) {
    if (IntStream.range(0, history.size())
        .noneMatch(event -> client(history, event) != null || fence(history, event) != null)) {
      return history;
    }
    String[] owners = owners(history);
    return history.rewritten(
        id -> {
          Event event = history.event(id);
          Event.Builder copy = event.copy(owners[id], event.type());
          copy.token(event.token() != null ? event.token() : fence(history, id));
          return (owners[id].equals(event.process())
                  ? copy
                  : copy.extra("worker", "process " + event.process()))
              .build();
        });
  }

  /** Each event's client, or its process if one client would have two calls open. */
  private static String[] owners(History history) {
    Map<String, String> firsts = firstProcesses(history);
    IntFunction<String> thread =
        event -> firsts.getOrDefault(history.processName(event), history.processName(event));
    Map<String, String> clients = new HashMap<>();
    IntConsumer learn =
        event -> {
          String client = client(history, event);
          if (client != null) {
            clients.put(thread.apply(event), client);
          }
        };
    IntStream.range(0, history.size()).forEach(learn);
    // Backwards, so that a call gets the client that its completion names.
    String[] owners = new String[history.size()];
    Map<String, Integer> completing = new HashMap<>();
    for (int event = history.size() - 1; event >= 0; event--) {
      learn.accept(event);
      owners[event] = clients.getOrDefault(thread.apply(event), history.processName(event));
      Integer other = completing.remove(owners[event]);
      if (other != null && other != history.process(event)) {
        Arrays.setAll(owners, history::processName);
        break;
      }
      if (history.type(event).isOperation() && history.type(event) != EventType.INVOKE) {
        completing.put(owners[event], history.process(event));
      }
    }
    return owners;
  }

  /** Hazelcast's fences start at 1, and the test writes less where it has none. */
  private static @Nullable Long fence(History history, int event) {
    return history.type(event) == EventType.OK
            && Event.ACQUIRE.equalsIgnoreCase(history.f(event))
            && history.value(event) instanceof Map<?, ?> fields
            && String.valueOf(fields.get("fence")).matches("[1-9]\\d{0,17}|[1-8]\\d{18}")
        ? Long.valueOf(String.valueOf(fields.get("fence")))
        : null;
  }

  private static boolean isOfLock(History history, int event) {
    return history.type(event).isOperation()
        && (Event.ACQUIRE.equalsIgnoreCase(history.f(event))
            || Event.RELEASE.equalsIgnoreCase(history.f(event)));
  }
}
