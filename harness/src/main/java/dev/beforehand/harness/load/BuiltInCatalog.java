package dev.beforehand.harness.load;

import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.clocks.HybridClock;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.clocks.TimestampOracle;
import dev.beforehand.impl.clocks.VectorClock;
import dev.beforehand.impl.clocks.WallClock;
import dev.beforehand.impl.locks.CentralLock;
import dev.beforehand.impl.locks.LamportMutex;
import dev.beforehand.impl.locks.MajorityLease;
import dev.beforehand.impl.locks.RicartAgrawala;
import dev.beforehand.impl.locks.TlaLamportMutex;
import dev.beforehand.impl.registers.MajorityRegister;
import dev.beforehand.impl.registers.ReplicatedStateMachine;
import dev.beforehand.workloads.broadcast.LamportBroadcast;
import dev.beforehand.workloads.broadcast.VectorBroadcast;
import java.util.List;
import java.util.stream.Stream;

/** The built-in protocols and clocks. */
public final class BuiltInCatalog {
  /** The clock of a run that names none. */
  public static final String DEFAULT_CLOCK = "lamport";

  /** A built-in class, with its name on the command line and a line about it. */
  public record Item<T>(String name, Class<? extends T> type, String description) {}

  private static final List<Item<Service<?, ?>>> PROTOCOLS =
      List.of(
          new Item<>(
              "lamport",
              LamportMutex.class,
              "Lamport's mutex: a queue of stamped requests at every process"),
          new Item<>(
              "lamport-tla",
              TlaLamportMutex.class,
              "Lamport's mutex as the TLA+ examples specify it, for comparing model checkers"),
          new Item<>(
              "ricart-agrawala",
              RicartAgrawala.class,
              "Ricart and Agrawala's mutex: stamped requests, and replies that wait"),
          new Item<>(
              "central",
              CentralLock.class,
              "A server that grants requests in the order of their arrival"),
          new Item<>(
              "lease",
              MajorityLease.class,
              "A lease from a majority, with retries and fencing tokens"),
          new Item<>(
              "timestamp-oracle",
              TimestampOracle.class,
              "A global clock: one process hands out stamps from ranges that it reserves"),
          new Item<>(
              "state-machine",
              ReplicatedStateMachine.class,
              "Lamport's state machine: registers that every process changes in one total order"),
          new Item<>(
              "abd",
              MajorityRegister.class,
              "Attiya, Bar-Noy and Dolev's register: two rounds to a majority, with retries"),
          new Item<>(
              "vector-broadcast",
              VectorBroadcast.class,
              "Causal broadcast: a message waits for those that its vector clock counts"),
          new Item<>(
              "lamport-broadcast",
              LamportBroadcast.class,
              "Total order broadcast: all deliver the messages in the order of their stamps"));

  private static final List<Item<Clock>> CLOCKS =
      List.of(
          new Item<>(DEFAULT_CLOCK, LamportClock.class, "One counter for each process"),
          new Item<>(
              "vector",
              VectorClock.class,
              "Each process's count of every process's events; tells concurrent ones apart"),
          new Item<>("hybrid", HybridClock.class, "The largest physical time seen, and a counter"),
          new Item<>("wall", WallClock.class, "Physical time alone, which skew breaks"));

  private BuiltInCatalog() {}

  public static List<Item<Service<?, ?>>> protocols() {
    return PROTOCOLS;
  }

  public static List<Item<Clock>> clocks() {
    return CLOCKS;
  }

  /**
   * The name of a class: its built-in one, or else the one that Java gives it, marked if that is a
   * built-in name too.
   */
  static String nameOf(Class<?> type) {
    String own = type.getName();
    return all()
        .filter(item -> item.type() == type)
        .map(Item::name)
        .findFirst()
        .orElse(
            all().anyMatch(item -> item.name().equals(own))
                ? UserClassLoader.CLASS_MARK + own
                : own);
  }

  static boolean has(Class<?> type) {
    return all().anyMatch(item -> item.type() == type);
  }

  private static Stream<Item<?>> all() {
    return Stream.concat(PROTOCOLS.stream(), CLOCKS.stream());
  }
}
