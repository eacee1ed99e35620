package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.Workloads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A register on Raft's log. Reads go through the log too, and each message has at most one entry.
 *
 * @param reconfigures whether each leader removes one server, or adds the one that is missing
 */
public record RaftLog(Bug bug, boolean reconfigures)
    implements Service<RaftLog.State, RaftLog.Message> {
  private static final int NOBODY = -1;

  /** Raft with no bug, and a fixed membership. */
  public static Service<?, ?> correct() {
    return new RaftLog(Bug.NONE, false);
  }

  enum Bug {
    NONE,
    /** Figure 8 of the paper: a leader commits an entry of an earlier term by counting copies. */
    COMMITS_OLD_TERM,
    /**
     * Ongaro's correction of 2015: a leader changes the membership before it has committed an entry
     * of its own term, so two changes of different terms can have majorities that do not meet.
     */
    RECONFIGURES_AT_ONCE
  }

  /** A client's call, a new membership, or with neither, the start of a term. */
  record Entry(int term, @Nullable Request call, List<Integer> members) {}

  sealed interface Message {}

  record RequestVote(int term, int length, int lastTerm) implements Message {}

  record Vote(int term) implements Message {}

  record Append(int term, int after, int afterTerm, List<Entry> entries) implements Message {}

  /** If the entries do not fit, {@code length} is where to try next. */
  record Appended(int term, boolean fits, int length) implements Message {}

  record Call(Request call) implements Message {}

  record Reply(Request call, boolean succeeded, @Nullable Object value) implements Message {}

  /** The first three survive a restart. Only a leader has {@code next} and {@code matched}. */
  record State(
      int term,
      int votedFor,
      List<Entry> log,
      int leader,
      List<Integer> votes,
      int committed,
      List<Integer> next,
      List<Integer> matched,
      @Nullable Request open) {
    static State restored(int term, int votedFor, List<Entry> log) {
      return new State(term, votedFor, log, NOBODY, List.of(), 0, List.of(), List.of(), null);
    }
  }

  @Override
  public Traits traits() {
    return Traits.of(Workloads.register()).withoutClock().neverQuiet().asynchronous();
  }

  @Override
  public State initial(Context<Message> context) {
    return onRestart(State.restored(0, NOBODY, List.of()), context);
  }

  @Override
  public State onRestart(State before, Context<Message> context) {
    awaitLeader(context);
    return State.restored(before.term, before.votedFor, before.log);
  }

  private static void awaitLeader(Context<Message> context) {
    context.setTimer("election", Duration.ofMillis(150 + 10L * context.random(16)));
  }

  @Override
  public State onCall(State state, Request call, Context<Message> context) {
    Server server = new Server(state, context);
    server.open = call;
    server.retry();
    return server.state();
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    Server server = new Server(state, context);
    switch (timer) {
      case "retry" -> server.retry();
      case "heartbeat" -> server.beat();
      default -> server.standForElection();
    }
    return server.state();
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Server server = new Server(state, context);
    Message message = received.message();
    if (message instanceof RequestVote request) {
      server.onRequestVote(received.from(), request);
    } else if (message instanceof Vote vote) {
      server.onVote(received.from(), vote);
    } else if (message instanceof Append append) {
      server.onAppend(received.from(), append);
    } else if (message instanceof Appended answer) {
      server.onAppended(received.from(), answer);
    } else if (message instanceof Call call) {
      server.onForwarded(call.call);
    } else if (message instanceof Reply reply) {
      server.onReply(reply);
    }
    return server.state();
  }

  /** A copy of one state, which changes during one step. */
  private final class Server {
    private final Context<Message> context;
    private final int self;
    private int term;
    private int votedFor;
    private List<Entry> log;
    private int leader;
    private List<Integer> votes;
    private int committed;
    private List<Integer> next;
    private List<Integer> matched;
    private @Nullable Request open;

    Server(State state, Context<Message> context) {
      this.context = context;
      self = context.self();
      term = state.term;
      votedFor = state.votedFor;
      log = state.log;
      leader = state.leader;
      votes = state.votes;
      committed = state.committed;
      next = state.next;
      matched = state.matched;
      open = state.open;
    }

    State state() {
      return new State(term, votedFor, log, leader, votes, committed, next, matched, open);
    }

    /** The term of the entry that makes the log this long. */
    private int termAt(int length) {
      return length == 0 ? 0 : log.get(length - 1).term;
    }

    /** The latest membership in the log counts, committed or not. */
    private List<Integer> members() {
      for (int i = log.size() - 1; i >= 0; i--) {
        if (!log.get(i).members.isEmpty()) {
          return log.get(i).members;
        }
      }
      return context.servers();
    }

    private boolean isMajority(List<Integer> servers) {
      List<Integer> members = members();
      return 2 * members.stream().filter(servers::contains).count() > members.size();
    }

    private void follow(int seenTerm) {
      if (seenTerm > term) {
        if (leader == self) {
          context.cancelTimer("heartbeat");
          awaitLeader(context);
        }
        term = seenTerm;
        votedFor = NOBODY;
        leader = NOBODY;
        votes = List.of();
        next = List.of();
        matched = List.of();
      }
    }

    void standForElection() {
      awaitLeader(context);
      if (members().contains(self)) {
        follow(term + 1);
        votedFor = self;
        votes = List.of(self);
        context.broadcast(new RequestVote(term, log.size(), termAt(log.size())));
      }
    }

    void onRequestVote(int candidate, RequestVote request) {
      follow(request.term);
      int lastTerm = termAt(log.size());
      boolean upToDate =
          request.lastTerm == lastTerm ? request.length >= log.size() : request.lastTerm > lastTerm;
      if (request.term == term && votedFor == NOBODY && upToDate) {
        votedFor = candidate;
        context.send(candidate, new Vote(term));
        awaitLeader(context);
      }
    }

    void onVote(int voter, Vote vote) {
      if (vote.term != term || votes.isEmpty() || leader != NOBODY) {
        return;
      }
      votes = Lists.plus(votes, voter);
      if (isMajority(votes)) {
        leader = self;
        next = Collections.nCopies(context.nodes(), log.size());
        matched = Collections.nCopies(context.nodes(), 0);
        boolean early = reconfigures && bug == Bug.RECONFIGURES_AT_ONCE;
        log = Lists.plus(log, new Entry(term, null, early ? otherMembers() : List.of()));
        context.cancelTimer("election");
        beat();
        forward();
      }
    }

    private List<Integer> otherMembers() {
      List<Integer> peers = context.peers();
      return members().size() < context.nodes()
          ? context.servers()
          : Lists.minus(members(), peers.get(context.random(peers.size())));
    }

    void beat() {
      context.peers().forEach(this::replicate);
      context.setTimer("heartbeat", Duration.ofMillis(50));
    }

    private void replicate(int peer) {
      int after = next.get(peer);
      List<Entry> entries = after < log.size() ? List.of(log.get(after)) : List.of();
      context.send(peer, new Append(term, after, termAt(after), entries));
    }

    private void append(Entry entry) {
      log = Lists.plus(log, entry);
      context.peers().forEach(this::replicate);
    }

    void onAppend(int from, Append append) {
      follow(append.term);
      // Only a planted bug gives a term two leaders.
      if (append.term < term || leader == self) {
        context.send(from, new Appended(term, false, log.size()));
        return;
      }
      awaitLeader(context);
      if (leader != from) {
        leader = from;
        forward();
      }
      int after = append.after;
      if (after > log.size() || termAt(after) != append.afterTerm) {
        context.send(from, new Appended(term, false, Math.min(log.size(), after - 1)));
        return;
      }
      for (Entry entry : append.entries) {
        if (after == log.size() || termAt(after + 1) != entry.term) {
          log = Lists.plus(log.subList(0, after), entry);
          committed = Math.min(committed, after);
        }
      }
      context.send(from, new Appended(term, true, after + append.entries.size()));
    }

    void onAppended(int peer, Appended answer) {
      follow(answer.term);
      if (leader != self || answer.term != term) {
        return;
      }
      if (answer.fits ? answer.length > next.get(peer) : answer.length < next.get(peer)) {
        next = Lists.with(next, peer, answer.length);
        if (answer.length < log.size()) {
          replicate(peer);
        }
      }
      if (answer.fits && answer.length > matched.get(peer)) {
        matched = Lists.with(matched, peer, answer.length);
        commit(answer.length);
      }
    }

    private void commit(int length) {
      List<Integer> holders =
          IntStream.range(0, context.nodes())
              .filter(server -> server == self || matched.get(server) >= length)
              .boxed()
              .toList();
      if (length <= committed
          || !isMajority(holders)
          || (termAt(length) != term && bug != Bug.COMMITS_OLD_TERM)) {
        return;
      }
      boolean firstOfTerm = termAt(committed) != term && termAt(length) == term;
      while (committed < length) {
        reply(committed++);
      }
      if (reconfigures && firstOfTerm && bug != Bug.RECONFIGURES_AT_ONCE) {
        append(new Entry(term, null, otherMembers()));
      }
    }

    /** Answers the call at this index, if there is one, by applying the log up to there. */
    private void reply(int index) {
      Object value = null;
      for (int i = 0; i <= index; i++) {
        Request call = log.get(i).call;
        if (call == null) {
          continue;
        }
        Object before = value;
        boolean succeeded = true;
        if (call.argument() instanceof List<?> cas) {
          succeeded = Objects.equals(value, cas.get(0));
          value = succeeded ? cas.get(1) : value;
        } else if (call.argument() != null) {
          value = call.argument();
        }
        if (i == index) {
          context.send(
              call.client(), new Reply(call, succeeded, call.argument() == null ? before : null));
        }
      }
    }

    void retry() {
      forward();
      context.setTimer("retry", Duration.ofMillis(100));
    }

    private void forward() {
      if (open != null && leader != NOBODY) {
        context.send(leader, new Call(open));
      }
    }

    void onForwarded(Request call) {
      if (leader == self) {
        int index = log.stream().map(Entry::call).toList().indexOf(call);
        if (index < 0) {
          append(new Entry(term, call, List.of()));
        } else if (index < committed) {
          reply(index);
        }
      }
    }

    void onReply(Reply reply) {
      if (reply.call.equals(open)) {
        open = null;
        context.cancelTimer("retry");
        if (reply.succeeded) {
          context.ok(reply.call, reply.value);
        } else {
          context.fail(reply.call);
        }
      }
    }
  }
}
