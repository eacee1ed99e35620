package dev.beforehand.faults.net;

import dev.beforehand.faults.net.node.NodeServer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Copies what a node prints to standard error, except for the line that announces its port. */
public final class NodeOutputRelay {

  private static final long DEADLINE_SECONDS = 120;

  private final CompletableFuture<Integer> port = new CompletableFuture<>();

  public void line(String line) {
    int at = line.indexOf(NodeServer.LISTENS);
    if (at < 0 || port.isDone()) {
      System.err.println(line);
    } else {
      port.complete(Integer.valueOf(line.substring(at + NodeServer.LISTENS.length())));
    }
  }

  /** The node has ended. */
  public void end() {
    port.completeExceptionally(new IllegalStateException("a process ended as it was starting"));
  }

  /** Waits until the node listens, and throws if it never does. */
  public int awaitPort() {
    return port.orTimeout(DEADLINE_SECONDS, TimeUnit.SECONDS).join();
  }
}
