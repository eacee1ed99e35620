package dev.beforehand.examples.microraft;

import dev.beforehand.examples.microraft.Register.Reply;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import io.microraft.Ordered;
import io.microraft.QueryPolicy;
import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.executor.RaftNodeExecutor;
import io.microraft.model.message.RaftMessage;
import io.microraft.transport.Transport;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A MicroRaft node, with the transport and executor that it asks for, and its client's proxy. */
@SuppressWarnings("FutureReturnValueIgnored") // A request that fails is sent again.
final class RaftServer implements Node<Object>, Transport, RaftNodeExecutor {
  // Short timeouts and frequent snapshots, so that a short run meets both.
  private static final RaftConfig CONFIG =
      RaftConfig.newBuilder()
          .setLeaderHeartbeatPeriodSecs(1)
          .setLeaderHeartbeatTimeoutSecs(2)
          .setRaftNodeReportPublishPeriodSecs(Integer.MAX_VALUE)
          .setCommitCountToTakeSnapshot(5)
          .setMaxPendingLogEntryCount(100)
          .build();

  /** A record, since MicroRaft keeps endpoints in hash tables. */
  record Endpoint(int process) implements RaftEndpoint {
    @Override
    public Integer getId() {
      return process;
    }
  }

  /** What invariants and reports see. */
  record State(int term, @Nullable RaftEndpoint leader) {}

  private final Environment<Object> environment;
  private final QueryPolicy reads;
  private final RaftNode raft;
  private @Nullable Request open;

  RaftServer(Environment<Object> environment, QueryPolicy reads) {
    this.environment = environment;
    this.reads = reads;
    SimulatedRaftStore store = new SimulatedRaftStore(environment.store());
    List<RaftEndpoint> members =
        environment.servers().stream().<RaftEndpoint>map(Endpoint::new).toList();
    RaftNode.RaftNodeBuilder builder =
        RaftNode.newBuilder()
            .setGroupId("register")
            .setConfig(CONFIG)
            .setStateMachine(new Register())
            .setTransport(this)
            .setExecutor(this)
            .setClock(environment.clock())
            .setRandom(environment.random())
            .setStore(store)
            .setRaftNodeReportListener(report -> execute(this::forward));
    store
        .restore()
        .ifPresentOrElse(
            builder::setRestoredState,
            () ->
                builder
                    .setLocalEndpoint(members.get(environment.self()))
                    .setInitialGroupMembers(members));
    raft = builder.build();
    raft.start();
  }

  @Override
  public void onCall(Request request) {
    open = request;
    retry(request);
  }

  private void retry(Request request) {
    if (request.equals(open)) {
      forward();
      schedule(() -> retry(request), 1, TimeUnit.SECONDS);
    }
  }

  /** Takes the open request to the leader, if one is known and it is needed. */
  private void forward() {
    if (open == null) {
      return;
    }
    if (Register.isRead(open) && reads == QueryPolicy.EVENTUAL_CONSISTENCY) {
      serve(open);
    } else if (raft.getTerm().getLeaderEndpoint() instanceof Endpoint leader) {
      environment.send(leader.getId(), open);
    }
  }

  private void serve(Request request) {
    CompletableFuture<Ordered<Reply>> done =
        Register.isRead(request)
            ? raft.query(request, reads, Optional.empty(), Optional.empty())
            : raft.replicate(request);
    done.thenAccept(reply -> environment.send(request.client(), reply.getResult()));
  }

  @Override
  public void onMessage(int from, Object message) {
    if (message instanceof Request request) {
      serve(request);
    } else if (message instanceof Reply reply) {
      if (reply.request().equals(open)) {
        open = null;
        reply.answer(environment);
      }
    } else {
      raft.handle((RaftMessage) message);
    }
  }

  @Override
  public State state() {
    return new State(raft.getTerm().getTerm(), raft.getTerm().getLeaderEndpoint());
  }

  @Override
  public void send(RaftEndpoint target, RaftMessage message) {
    environment.send((Integer) target.getId(), message);
  }

  @Override
  public boolean isReachable(RaftEndpoint endpoint) {
    return true;
  }

  @Override
  public void execute(Runnable task) {
    environment.scheduler().execute(task);
  }

  @Override
  public void submit(Runnable task) {
    execute(task);
  }

  @Override
  public void schedule(Runnable task, long delay, TimeUnit unit) {
    environment.scheduler().schedule(task, delay, unit);
  }
}
