package dev.beforehand.impl;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Permits;
import dev.beforehand.impl.workloads.LockWorkload;
import dev.beforehand.impl.workloads.Workloads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A protocol's description of itself: which workload it answers, with which roles, which properties
 * it promises, and on which assumptions. Immutable: each method that adds a trait returns a copy.
 *
 * <p>A protocol promises all its properties under every fault, except for those that it names in
 * {@link #assumes}. Promises tell an expected failure from a surprise, and never decide a verdict.
 */
public final class Traits {
  /** As a number of requests: clients never stop. Only the model checker can take this. */
  public static final int UNBOUNDED = Integer.MAX_VALUE;

  /** As a fault in {@link #assumes}: the assumption can break in any run. */
  public static final String ALWAYS = "none";

  /** As a fault in {@link #assumes}: half the processes or more crash for good. */
  public static final String NO_MAJORITY = "no-majority";

  /**
   * Something that a protocol relies on.
   *
   * @param fault the fault that breaks it
   * @param text a clause that follows "it assumes that", such as "no message is lost"
   * @param properties those that are not promised without it
   */
  public record Assumption(String fault, String text, List<String> properties) {}

  private enum Flag {
    TIMED,
    ASYNCHRONOUS,
    NO_CLOCK,
    DURABLE_CLOCK,
    NEVER_QUIET,
    THREADED,
    NAMED_PROPERTIES
  }

  private final EnumSet<Flag> flags = EnumSet.noneOf(Flag.class);
  private final List<Assumption> assumptions = new ArrayList<>();
  private final Workload<?> workload;
  private List<String> properties;
  private int servers;
  private int clients;
  private int firstHolder = -1;
  private int requests = 3;
  private @Nullable Duration maxClockError;

  private Traits(Workload<?> workload) {
    this.workload = workload;
    this.properties = List.copyOf(workload.properties());
  }

  /** A service that answers this workload, and is judged for its properties. */
  public static Traits of(Workload<?> workload) {
    return new Traits(workload);
  }

  /**
   * A lock, judged for clock-condition, exclusion and progress, and for fencing if it gives tokens.
   * Few locks promise order.
   */
  public static Traits lock() {
    return of(Workloads.lock());
  }

  /** A service that hands out stamps, judged for stamp-order and progress. */
  public static Traits globalClock() {
    return of(Workloads.globalClock());
  }

  /** Sets the properties that are judged when the user names none. */
  public Traits judgedFor(String... names) {
    return with(Flag.NAMED_PROPERTIES).change(copy -> copy.properties = List.of(names));
  }

  /** Says that under {@code fault}, which breaks this assumption, the properties may fail. */
  public Traits assumes(String assumption, String fault, String... lost) {
    return change(copy -> copy.assumptions.add(new Assumption(fault, assumption, List.of(lost))));
  }

  /**
   * Says that the protocol assumes each clock to be off from the true time by at most this much.
   * The fault {@code skew} then goes up to that bound, and no further.
   */
  public Traits maxClockError(Duration bound) {
    if (bound.isNegative() || bound.isZero() || bound.toDays() > 365) {
      throw new InputException("the largest clock error must be more than 0, and at most 365 days");
    }
    return change(copy -> copy.maxClockError = bound);
  }

  /** The largest error of a clock that the protocol assumes, if it states one. */
  public Optional<Duration> maxClockError() {
    return Optional.ofNullable(maxClockError);
  }

  /** Says that exclusion rests on time, as with leases, so that holds are compared by time. */
  public Traits timed() {
    return with(Flag.TIMED);
  }

  /**
   * Says that timers serve only progress, as retries do, so that the protocol is safe however late
   * a message or timer is. Its failures then shrink to shorter stories.
   */
  public Traits asynchronous() {
    return with(Flag.ASYNCHRONOUS);
  }

  /** Says that the protocol needs no clock. Its events get no stamps, and every stamp reads 0. */
  public Traits withoutClock() {
    return with(Flag.NO_CLOCK);
  }

  /** Says that the clock survives a restart. */
  public Traits durableClock() {
    return with(Flag.DURABLE_CLOCK);
  }

  /** Says that messages go on for ever by design, as in a token ring, and are no flood. */
  public Traits neverQuiet() {
    return with(Flag.NEVER_QUIET);
  }

  /**
   * Says that the nodes of a {@code NodeFactory}, and their libraries, may make threads, block, and
   * use the system's clocks and random numbers, all of which are then simulated.
   */
  public Traits threaded() {
    return with(Flag.THREADED);
  }

  /** Says that this process holds the lock at the start, without having asked. */
  public Traits heldAtStartBy(int process) {
    return change(copy -> copy.firstHolder = process);
  }

  /**
   * Says that the first so many processes are servers with no client, and the others only clients.
   */
  public Traits servers(int count) {
    return withRoles(count, 0);
  }

  /**
   * Says that so many clients are processes of their own. They come after the nodes that a test
   * asks for, which are then servers with no client. With 0, each node has its client.
   */
  public Traits clients(int count) {
    return withRoles(0, count);
  }

  private Traits withRoles(int serverCount, int clientCount) {
    if (serverCount < 0 || clientCount < 0) {
      throw new InputException("the number of servers or clients cannot be negative");
    }
    return change(
        copy -> {
          copy.servers = serverCount;
          copy.clients = clientCount;
        });
  }

  /** Sets how often each process requests when the user does not say. */
  public Traits defaultRequests(int count) {
    return change(copy -> copy.requests = count);
  }

  /** The properties that are judged when the user names none. */
  public List<String> properties() {
    return hasClock()
        ? properties
        : properties.stream().filter(name -> !name.equals("clock-condition")).toList();
  }

  /** Whether the properties are those of the workload, and not set by {@link #judgedFor}. */
  public boolean hasDefaultProperties() {
    return !flags.contains(Flag.NAMED_PROPERTIES);
  }

  public List<Assumption> assumptions() {
    return List.copyOf(assumptions);
  }

  /** The assumptions that excuse the loss of a property in a run with these faults. */
  public List<Assumption> excuses(String property, Collection<String> faults) {
    return assumptions.stream()
        .filter(any -> hasName(List.of(ALWAYS), any.fault()) || hasName(faults, any.fault()))
        .filter(any -> hasName(any.properties(), property))
        .toList();
  }

  private static boolean hasName(Collection<String> names, String name) {
    return names.stream().map(String::strip).anyMatch(name.strip()::equalsIgnoreCase);
  }

  public Workload<?> workload() {
    return workload;
  }

  /** How many processes a test of so many nodes has, with those that {@link #clients} adds. */
  public int processes(int nodes) {
    return nodes + clients;
  }

  /** The first of so many processes that has a client. It is 0 unless there are roles. */
  public int firstClient(int processes) {
    return clients > 0 ? processes - clients : servers;
  }

  /** How many of so many processes serve: all of them, unless there are roles. */
  public int serverCount(int processes) {
    return servers + clients == 0 ? processes : firstClient(processes);
  }

  /** The client of one of so many processes, before its first call. */
  public Client newClient(int process, int processes) {
    int first = firstClient(processes);
    return process < first
        ? Client.NONE
        : Client.start(workload, process - first, processes - first);
  }

  /** Whether so many processes leave none of the roles empty. */
  public boolean fits(int processes) {
    return processes > servers + clients;
  }

  public boolean isLock() {
    return workload instanceof LockWorkload;
  }

  /** The permits of the workload's locks. */
  public Permits permits() {
    return workload instanceof LockWorkload locks && locks.permits() > 0
        ? Permits.of(locks.permits())
        : Permits.NONE;
  }

  public boolean isTimed() {
    return flags.contains(Flag.TIMED);
  }

  public boolean isAsynchronous() {
    return flags.contains(Flag.ASYNCHRONOUS);
  }

  public boolean hasClock() {
    return !flags.contains(Flag.NO_CLOCK);
  }

  public boolean hasDurableClock() {
    return flags.contains(Flag.DURABLE_CLOCK);
  }

  public boolean isNeverQuiet() {
    return flags.contains(Flag.NEVER_QUIET);
  }

  public boolean isThreaded() {
    return flags.contains(Flag.THREADED);
  }

  public boolean holdsAtStart(int process) {
    return process == firstHolder;
  }

  public int requests() {
    return requests;
  }

  private Traits with(Flag flag) {
    return change(copy -> copy.flags.add(flag));
  }

  private Traits change(Consumer<Traits> edit) {
    Traits copy = new Traits(workload);
    copy.flags.addAll(flags);
    copy.assumptions.addAll(assumptions);
    copy.properties = properties;
    copy.firstHolder = firstHolder;
    copy.requests = requests;
    copy.maxClockError = maxClockError;
    copy.servers = servers;
    copy.clients = clients;
    edit.accept(copy);
    return copy;
  }
}
