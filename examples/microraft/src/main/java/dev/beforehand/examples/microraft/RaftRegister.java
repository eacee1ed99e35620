package dev.beforehand.examples.microraft;

import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.workloads.Workloads;
import io.microraft.QueryPolicy;
import io.microraft.model.log.LogEntry;
import io.microraft.model.message.AppendEntriesRequest;
import io.microraft.model.message.RaftMessage;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A register on MicroRaft. The parameter {@code reads} is one of its query policies. */
public final class RaftRegister extends NodeFactory<Object> {
  private final QueryPolicy reads;

  public RaftRegister(Parameters parameters) {
    reads = QueryPolicy.valueOf(parameters.text("reads", "LINEARIZABLE").toUpperCase(Locale.ROOT));
  }

  @Override
  public Traits traits() {
    Traits traits =
        Traits.of(Workloads.register().withTimeout(Duration.ofSeconds(5)))
            .withoutClock()
            .assumes("a majority is up", Traits.NO_MAJORITY, "progress");
    return switch (reads) {
      case LINEARIZABLE -> traits.asynchronous();
      case LEADER_LEASE -> traits.assumes("a leader is up to date", Traits.ALWAYS, "linearizable");
      default -> traits.asynchronous().assumes("no node lags", Traits.ALWAYS, "linearizable");
    };
  }

  @Override
  public Node<Object> create(Environment<Object> environment) {
    return new RaftServer(environment, reads);
  }

  @Override
  public String label(Object message) {
    return super.label(message).replace("DEFAULT_", "").replace("_OR_BUILDER", "");
  }

  @Override
  public Object content(Object message) {
    if (message instanceof AppendEntriesRequest append) {
      List<Long> entries = append.getLogEntries().stream().map(LogEntry::getIndex).toList();
      return Map.of(
          "term", append.getTerm(), "commit", append.getCommitIndex(), "entries", entries);
    }
    return message instanceof RaftMessage raft ? Map.of("term", raft.getTerm()) : message;
  }
}
