package dev.beforehand.harness.nodes;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.workloads.Workloads;
import java.util.function.Consumer;

/** Nodes that run a test's code when they start, and answer each call with a timeout. */
final class ScriptedNodes extends NodeFactory<Object> {
  private final Consumer<Environment<Object>> script;

  private ScriptedNodes(Consumer<Environment<Object>> script) {
    this.script = script;
  }

  static Experiment test(Consumer<Environment<Object>> script) {
    return Beforehand.test(new ScriptedNodes(script)).reportTo(null).runs(8).shrink(false);
  }

  @Override
  public Traits traits() {
    return Traits.of(Workloads.register()).clients(2).judgedFor("linearizable");
  }

  @Override
  public Node<Object> create(Environment<Object> environment) {
    script.accept(environment);
    return new Node<>() {
      @Override
      public void onCall(Request request) {
        environment.info(request);
      }

      @Override
      public void onMessage(int from, Object message) {}
    };
  }
}
