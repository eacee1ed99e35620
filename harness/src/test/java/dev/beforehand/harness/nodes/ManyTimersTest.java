package dev.beforehand.harness.nodes;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.workloads.Workloads;
import dev.beforehand.reports.story.SearchCoverage;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
class ManyTimersTest {
  private record Heartbeat() {}

  private record Reply(Request request, Object value) {}

  /** A register at P0, which a restart empties. All nodes send heartbeats. */
  private static final class Forgetful extends NodeFactory<Object> {
    private final long idleMillis;

    Forgetful(long idleMillis) {
      this.idleMillis = idleMillis;
    }

    @Override
    public Traits traits() {
      return Traits.of(Workloads.register().withoutCas())
          .withoutClock()
          .neverQuiet()
          .judgedFor("linearizable");
    }

    @Override
    public Node<Object> create(Environment<Object> environment) {
      Runnable beat = () -> environment.send(0, new Heartbeat());
      environment.scheduler().scheduleAtFixedRate(beat, 20, 20, MILLISECONDS);
      environment.scheduler().scheduleAtFixedRate(beat, 30, 30, MILLISECONDS);
      environment.scheduler().schedule(() -> {}, idleMillis, MILLISECONDS);
      return new Node<>() {
        private Object value;

        @Override
        public void onCall(Request request) {
          environment.send(0, request);
          environment.scheduler().schedule(() -> environment.info(request), 2000, MILLISECONDS);
        }

        @Override
        public void onMessage(int from, Object message) {
          if (message instanceof Reply reply) {
            environment.ok(reply.request(), reply.value());
          } else if (message instanceof Request call) {
            environment.send(from, new Reply(call, call.argument() == null ? value : null));
            value = call.argument() == null ? value : call.argument();
          }
        }
      };
    }
  }

  private static Experiment test(long idleMillis) {
    return Beforehand.test(new Forgetful(idleMillis)).reportTo(null);
  }

  @Test
  void aTimerThatMeansNeverChangesNothingAndCoverageIsReadable() {
    SearchCoverage coverage = coverage(Integer.MAX_VALUE);
    assertThat(coverage).isEqualTo(coverage(Long.MAX_VALUE));
    assertThat(coverage.messages()).containsOnlyKeys("HEARTBEAT", "REQUEST", "REPLY");
    assertThat(coverage.timers())
        .containsOnlyKeys("ManyTimersTest under 100 ms", "ManyTimersTest under 10 s");
  }

  private static SearchCoverage coverage(long idleMillis) {
    return test(idleMillis).nodes(2).faults("pause").runs(5).search().coverage();
  }
}
