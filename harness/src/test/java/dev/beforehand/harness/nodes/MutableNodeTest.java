package dev.beforehand.harness.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.SingleServer;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.Runtimes;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mutable nodes get the search, shrinking, replay and invariants of any other service. */
class MutableNodeTest {
  @TempDir Path out;

  /** Forgets its register at a restart, one time in two. */
  static final class ForgetfulServer extends SingleServer {
    @Override
    public Node<Object> create(Environment<Object> environment) {
      if (environment.random().nextBoolean()) {
        environment.store().remove("x");
      }
      return super.create(environment);
    }
  }

  /** A lock server that may take the lock from a holder after a minute. */
  static final class LockServer extends NodeFactory<LockServer.Word> {
    enum Word {
      ASK,
      GRANT,
      DONE
    }

    private final boolean evicts;
    private final boolean leaksState;

    LockServer(Parameters parameters) {
      evicts = parameters.flag("evicts", false);
      leaksState = parameters.flag("leaksState", false);
    }

    @Override
    public Traits traits() {
      return Traits.lock();
    }

    @Override
    public Node<Word> create(Environment<Word> environment) {
      return new Member(environment);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private final class Member implements Node<Word> {
      private final Environment<Word> environment;
      private final Queue<Integer> line = new ArrayDeque<>();
      private long token;
      private Request open;

      Member(Environment<Word> environment) {
        this.environment = environment;
      }

      @Override
      public void onCall(Request request) {
        open = request;
        if (request.name().equals("release")) {
          environment.ok(request, null);
        }
        environment.send(0, request.name().equals("release") ? Word.DONE : Word.ASK);
      }

      @Override
      public void onMessage(int from, Word word) {
        if (word == Word.GRANT) {
          environment.ok(open, null);
        } else if (word == Word.ASK) {
          line.add(from);
          if (line.size() == 1) {
            grant();
          }
        } else if (Integer.valueOf(from).equals(line.peek())) {
          next();
        }
      }

      private void next() {
        line.remove();
        token++;
        if (!line.isEmpty()) {
          grant();
        }
      }

      private void grant() {
        long granted = token;
        environment.send(line.element(), Word.GRANT);
        Runnable evict =
            () -> {
              if (evicts && token == granted) {
                next();
              }
            };
        environment.scheduler().schedule(evict, 1, TimeUnit.MINUTES);
      }

      @Override
      public Object state() {
        return leaksState ? line : line.size();
      }
    }
  }

  private Experiment test(Class<? extends NodeFactory<?>> nodes) {
    return Beforehand.test(nodes).reportTo(out).runs(200);
  }

  @Test
  void theStoreSurvivesRestarts() {
    test(SingleServer.class).faults("restart", "pause").assertHolds();
  }

  @Test
  void aMessageMayArriveTwice() {
    Report found = test(SingleServer.class).faults("duplicate").assertViolates("linearizable");
    assertThat(found.toString()).containsPattern("P0 receives REQUEST from \\w+ again, after");
  }

  @Test
  void aLostWriteIsShrunkAndReplayedWithItsRandomNumbers() {
    Report found = test(ForgetfulServer.class).faults("restart").assertViolates("linearizable");
    Failure failure = found.outcome().failure("linearizable").orElseThrow();
    assertThat(failure.history().size()).isLessThan(30);

    Report again = test(ForgetfulServer.class).replay(failure.replayFile().get());
    assertThat(again.outcome().failure("linearizable").orElseThrow().history().events())
        .isEqualTo(failure.history().events());
    assertThat(test(SingleServer.class).replay(failure.replayFile().get()).outcome().failures())
        .isEmpty();
  }

  @Test
  void theSearchIsFittedToTheNodesTimers() {
    test(LockServer.class).faults("pause").assertHolds();
    test(LockServer.class).set("evicts", true).faults("pause").assertViolates("exclusion");
  }

  @Test
  void anInvariantSeesEachStateAsItWas() {
    Report report =
        test(LockServer.class)
            .invariant("short", Integer.class, all -> all.states().get(0) < 3)
            .invariant("bounded", Integer.class, all -> all.states().get(0) <= 3)
            .run();
    assertThat(report.verdict("short")).isEqualTo(Verdict.VIOLATED);
    assertThat(report.verdict("bounded")).isEqualTo(Verdict.HOLDS);
  }

  @Test
  void aStateThatChangesLaterIsCaught() {
    assertThat(test(LockServer.class).set("leaksState", true).assertViolates("handlers").toString())
        .contains("changed what state() gave earlier");
  }

  @Test
  void onlyTheSimulatorTakesMutableNodes() {
    assertThatThrownBy(() -> test(SingleServer.class).explore())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("its nodes are mutable objects");
    assertThatThrownBy(() -> test(SingleServer.class).runtime(Runtimes.tcp()).run())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("runs only in the simulator");
  }
}
