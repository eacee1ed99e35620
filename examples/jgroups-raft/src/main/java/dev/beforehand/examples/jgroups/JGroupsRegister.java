package dev.beforehand.examples.jgroups;

import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.workloads.Workloads;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A register on jgroups-raft. With {@code logged-reads}, reads go through the log as writes do. */
public final class JGroupsRegister extends NodeFactory<byte[]> {
  private final boolean loggedReads;

  public JGroupsRegister(Parameters parameters) {
    loggedReads = parameters.flag("logged-reads", false);
  }

  @Override
  public Traits traits() {
    return Traits.of(Workloads.register().withoutCas().withTimeout(Duration.ofSeconds(10)))
        .withoutClock()
        .judgedFor("linearizable")
        .threaded();
  }

  @Override
  public Node<byte[]> create(Environment<byte[]> environment) {
    return new RaftMember(environment, loggedReads);
  }

  @Override
  public String label(byte[] packet) {
    return SimulatedTransport.kindOf(packet);
  }

  @Override
  public @Nullable Object content(byte[] packet) {
    return null;
  }
}
