package dev.beforehand.examples.jgroups;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.beforehand.impl.Request;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import org.jgroups.JChannel;
import org.jgroups.protocols.FD_ALL3;
import org.jgroups.protocols.FRAG4;
import org.jgroups.protocols.MERGE3;
import org.jgroups.protocols.PING;
import org.jgroups.protocols.UNICAST3;
import org.jgroups.protocols.VERIFY_SUSPECT2;
import org.jgroups.protocols.pbcast.GMS;
import org.jgroups.protocols.pbcast.NAKACK2;
import org.jgroups.protocols.pbcast.STABLE;
import org.jgroups.protocols.raft.ELECTION;
import org.jgroups.protocols.raft.InMemoryLog;
import org.jgroups.protocols.raft.NO_DUPES;
import org.jgroups.protocols.raft.RAFT;
import org.jgroups.protocols.raft.REDIRECT;
import org.jgroups.raft.RaftHandle;
import org.jspecify.annotations.Nullable;

/** One member of the cluster, written as an application would be: it blocks, sleeps and waits. */
final class RaftMember implements Node<byte[]> {
  private static final Logger LOG = Logger.getLogger(RaftMember.class.getName());
  private static final long TIMEOUT_MILLIS = 300;

  /** What reports and invariants see. */
  record State(String role, long term, long appended, long committed) {}

  private final Environment<byte[]> environment;
  private final boolean loggedReads;
  private volatile @Nullable SimulatedTransport transport;
  private volatile @Nullable RaftHandle raft;

  RaftMember(Environment<byte[]> environment, boolean loggedReads) {
    this.environment = environment;
    this.loggedReads = loggedReads;
    // Joining needs messages, and they come only once this node exists.
    new Thread(this::join, "join").start();
  }

  private void join() {
    try {
      while (!tryToJoin()) {
        SECONDS.sleep(1);
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private boolean tryToJoin() throws Exception {
    SimulatedTransport bottom = new SimulatedTransport(environment);
    JChannel channel = channel(bottom);
    bottom.getDiagnosticsHandler().setEnabled(false);
    RaftHandle handle = new RaftHandle(channel, new ReplicatedValue());
    transport = bottom;
    try {
      channel.connect("register");
      raft = handle;
      return true;
    } catch (SecurityException duplicate) {
      // The others have not yet noticed that this member crashed.
      transport = null;
      channel.close();
      return false;
    }
  }

  /** The library's usual stack without flow control, and with short times to notice failures. */
  private JChannel channel(SimulatedTransport bottom) throws Exception {
    List<String> members = environment.servers().stream().map(process -> "P" + process).toList();
    String name = members.get(environment.self());
    InMemoryLog fresh = new InMemoryLog();
    fresh.init(name, Map.of());
    return new JChannel(
            bottom,
            new PING(),
            new MERGE3().setMinInterval(1000).setMaxInterval(3000),
            new FD_ALL3().setInterval(400).setTimeout(800),
            new VERIFY_SUSPECT2().setTimeout(100),
            new NAKACK2(),
            new UNICAST3(),
            new STABLE(),
            new NO_DUPES(),
            new GMS().setJoinTimeout(1000).printLocalAddress(false),
            new FRAG4(),
            new ELECTION(),
            new RAFT()
                .members(members)
                .raftId(name)
                .log(environment.store().keep("log", () -> fresh)),
            new REDIRECT())
        .name(name);
  }

  @Override
  public void onMessage(int from, byte[] packet) {
    SimulatedTransport bottom = transport;
    if (bottom != null) {
      bottom.receive(from, packet);
    }
  }

  @Override
  public void onCall(Request request) {
    try {
      RaftHandle handle = raft;
      if (handle == null || handle.leader() == null) {
        environment.fail(request);
      } else {
        environment.ok(request, execute(handle, (Long) request.argument()));
      }
    } catch (Exception e) {
      LOG.info(request.name() + " ended in " + e);
      environment.info(request);
    }
  }

  private @Nullable Long execute(RaftHandle handle, @Nullable Long written) throws Exception {
    byte[] command = ReplicatedValue.encode(written);
    byte[] result =
        written != null || loggedReads
            ? handle.set(command, 0, command.length, TIMEOUT_MILLIS, MILLISECONDS)
            : handle.get(command, 0, command.length, TIMEOUT_MILLIS, MILLISECONDS);
    return written != null ? null : ReplicatedValue.decode(result);
  }

  @Override
  public Object state() {
    RaftHandle handle = raft;
    return handle == null
        ? new State("Joining", 0, 0, 0)
        : new State(
            handle.raft().role(),
            handle.currentTerm(),
            handle.raft().lastAppended(),
            handle.commitIndex());
  }
}
