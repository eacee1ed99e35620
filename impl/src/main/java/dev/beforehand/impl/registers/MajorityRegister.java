package dev.beforehand.impl.registers;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.RegisterWorkload;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The register of Attiya, Bar-Noy and Dolev's "Sharing Memory Robustly in Message-Passing Systems"
 * (1995), with many writers. An operation asks a majority for the newest version, and then stores a
 * version at a majority. It has no cas, which would take consensus.
 *
 * <p>The parameter {@code clients} makes so many clients processes of their own. Setting {@code
 * writeBack} to false plants a bug: a read then skips its second round.
 */
public final class MajorityRegister
    implements Service<MajorityRegister.Member, MajorityRegister.QuorumMessage> {
  private static final String RETRY = "retry";

  /**
   * A value with its place in the order of writes. The number of the writer's request tells a write
   * from one that it gave up.
   */
  public record Version(int counter, int writer, int request, @Nullable Object value) {
    static final Version INITIAL = new Version(0, 0, 0, null);
    private static final Comparator<Version> ORDER =
        Comparator.comparingInt(Version::counter)
            .thenComparingInt(Version::writer)
            .thenComparingInt(Version::request);

    Version orNewer(Version other) {
      return ORDER.compare(other, this) > 0 ? other : this;
    }
  }

  /** Each message has the number of the request that it serves, so that a late one is ignored. */
  public sealed interface QuorumMessage {}

  /** Asks a server for its version. */
  public record Query(int request, String key) implements QuorumMessage {}

  /** Answers a query. */
  public record Found(int request, Version version) implements QuorumMessage {}

  /** Asks a server to keep this version, unless it has a newer one. */
  public record Store(int request, String key, Version version) implements QuorumMessage {}

  /** Answers a store. */
  public record Stored(int request) implements QuorumMessage {}

  /**
   * The round that an operation is in.
   *
   * @param version the newest that was found so far, or the one that is being stored
   * @param awaited the servers that have not answered in this round
   */
  public record Round(Request request, boolean storing, Version version, List<Integer> awaited) {}

  /** What one process knows: as a server its versions, and as a client its operation. */
  public record Member(Map<String, Version> versions, @Nullable Round round) {}

  private final RegisterWorkload workload;
  private final int clients;
  private final Duration retry;
  private final boolean writeBack;

  public MajorityRegister(Parameters parameters) {
    workload = RegisterKeys.workload(parameters).withoutCas();
    clients = parameters.integer("clients", 0);
    retry = parameters.duration("retry", Duration.ofMillis(50));
    writeBack = parameters.flag("writeBack", true);
  }

  @Override
  public Member initial(Context<QuorumMessage> context) {
    return new Member(Map.of(), null);
  }

  /** A server stores its versions durably. */
  @Override
  public Member onRestart(Member before, Context<QuorumMessage> context) {
    return new Member(before.versions(), null);
  }

  @Override
  public Member onCall(Member member, Request request, Context<QuorumMessage> context) {
    return begin(member, request, false, versionOf(member, requireNonNull(request.key())), context);
  }

  /**
   * Begins a round. A server is one of its own majority, with no message: it reads its version as a
   * query begins, and keeps the new one as a store ends.
   */
  private Member begin(
      Member member,
      Request request,
      boolean storing,
      Version version,
      Context<QuorumMessage> context) {
    List<Integer> others = context.servers().stream().filter(any -> any != context.self()).toList();
    return ask(member, new Round(request, storing, version, others), context);
  }

  /** Asks again those who have not answered. */
  @Override
  public Member onTimer(Member member, String timer, Context<QuorumMessage> context) {
    return ask(member, requireNonNull(member.round()), context);
  }

  /** Sends the round's question to the other servers that it awaits. */
  private Member ask(Member member, Round round, Context<QuorumMessage> context) {
    int number = round.request().number();
    String key = requireNonNull(round.request().key());
    QuorumMessage question =
        round.storing() ? new Store(number, key, round.version()) : new Query(number, key);
    if (round.awaited().equals(context.peers())) {
      context.broadcast(question);
    } else {
      round.awaited().forEach(server -> context.send(server, question));
    }
    context.setTimer(RETRY, retry);
    return new Member(member.versions(), round);
  }

  @Override
  public Member onMessage(
      Member member, Received<QuorumMessage> received, Context<QuorumMessage> context) {
    int from = received.from();
    QuorumMessage message = received.message();
    if (message instanceof Query query) {
      context.send(from, new Found(query.request(), versionOf(member, query.key())));
      return member;
    }
    if (message instanceof Store store) {
      context.send(from, new Stored(store.request()));
      return keep(member, store.key(), store.version());
    }
    Round round = member.round();
    if (round != null && !round.storing() && message instanceof Found found) {
      return count(
          member, from, found.request(), round.version().orNewer(found.version()), context);
    }
    if (round != null && round.storing() && message instanceof Stored stored) {
      return count(member, from, stored.request(), round.version(), context);
    }
    return member;
  }

  /** Counts a server's answer, and goes on once a majority has answered. */
  private Member count(
      Member member, int server, int number, Version version, Context<QuorumMessage> context) {
    Round round = requireNonNull(member.round());
    Request request = round.request();
    if (number != request.number()) {
      return member;
    }
    List<Integer> awaited = round.awaited().stream().filter(any -> any != server).toList();
    if (2 * awaited.size() >= context.servers().size()) {
      return new Member(member.versions(), new Round(request, round.storing(), version, awaited));
    }
    boolean isRead = request.name().equals(RegisterWorkload.READ);
    if (round.storing() || (isRead && !writeBack)) {
      context.cancelTimer(RETRY);
      context.ok(request, isRead ? version.value() : null);
      Member done = new Member(member.versions(), null);
      return round.storing() && context.servers().contains(context.self())
          ? keep(done, requireNonNull(request.key()), version)
          : done;
    }
    // A read writes back what it found, or a later read might find an older version.
    Version stored =
        isRead
            ? version
            : new Version(version.counter() + 1, context.self(), number, request.argument());
    return begin(member, request, true, stored, context);
  }

  private static Member keep(Member member, String key, Version version) {
    Version own = versionOf(member, key);
    return own.orNewer(version).equals(own)
        ? member
        : new Member(RegisterKeys.with(member.versions(), key, version), member.round());
  }

  private static Version versionOf(Member member, String key) {
    return member.versions().getOrDefault(key, Version.INITIAL);
  }

  @Override
  public Traits traits() {
    return Traits.of(workload)
        .clients(clients)
        .withoutClock()
        .asynchronous()
        .assumes("a majority of the servers stays up", Traits.NO_MAJORITY, "progress");
  }

  @Override
  public String describe(Member member) {
    Map<String, String> values = new TreeMap<>();
    member.versions().forEach((key, version) -> values.put(key, show(version)));
    Round round = member.round();
    return "registers "
        + values
        + (round == null
            ? ""
            : round.storing() ? ", stores " + show(round.version()) : ", queries");
  }

  private static String show(Version version) {
    return "%s (version %d.%d)"
        .formatted(PlainValues.json(version.value()), version.counter(), version.writer());
  }
}
