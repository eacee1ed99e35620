package dev.beforehand.harness.nodes;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Failure;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.nodes.Environment;
import dev.beforehand.impl.nodes.Node;
import dev.beforehand.impl.nodes.NodeFactory;
import dev.beforehand.impl.nodes.Store;
import dev.beforehand.impl.workloads.Workloads;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A mutable node crashes between any two of a step's sends and writes. */
class CrashWithinStepTest {
  enum Flaw {
    NONE,
    ANSWERS_FIRST,
    REMOVES_FIRST,
    FORMATS_IN_TWO_WRITES
  }

  /** A register that process 0 keeps in its store. */
  static final class StoredRegister extends NodeFactory<Object> {
    record Reply(Request request, @Nullable Long value) {}

    private final Flaw flaw;

    StoredRegister(Flaw flaw) {
      this.flaw = flaw;
    }

    @Override
    public Traits traits() {
      return Traits.of(Workloads.register().withoutCas());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public Node<Object> create(Environment<Object> environment) {
      Store store = environment.store();
      if (flaw == Flaw.FORMATS_IN_TWO_WRITES && store.keys().isEmpty()) {
        store.put("version", 1);
        store.put("index", 0);
      } else if (flaw == Flaw.FORMATS_IN_TWO_WRITES) {
        store.put("index", store.get("index", Integer.class).orElseThrow() + 1);
      }
      return new Node<>() {
        @Override
        public void onCall(Request request) {
          environment.send(0, request);
          environment.scheduler().schedule(() -> environment.info(request), 1, TimeUnit.SECONDS);
        }

        @Override
        public void onMessage(int from, Object message) {
          if (message instanceof Reply reply) {
            environment.ok(reply.request(), reply.value());
          } else if (message instanceof Request write && write.argument() instanceof Long value) {
            write(from, write, value);
          } else if (message instanceof Request read) {
            environment.send(from, new Reply(read, store.get("x", Long.class).orElse(null)));
          }
        }

        private void write(int from, Request write, Long value) {
          if (flaw == Flaw.ANSWERS_FIRST) {
            environment.send(from, new Reply(write, null));
          } else if (flaw == Flaw.REMOVES_FIRST) {
            store.remove("x");
          }
          store.put("x", value);
          if (flaw != Flaw.ANSWERS_FIRST) {
            environment.send(from, new Reply(write, null));
          }
        }
      };
    }
  }

  private static Experiment test(Flaw flaw) {
    return Beforehand.test(new StoredRegister(flaw)).faults("restart").reportTo(null);
  }

  @ParameterizedTest
  @CsvSource({
    "ANSWERS_FIRST, linearizable, x",
    "REMOVES_FIRST, linearizable, x",
    "FORMATS_IN_TWO_WRITES, handlers, index"
  })
  void aWriteThatACrashCutsOffIsFoundShrunkAndReplayed(Flaw flaw, String property, String key) {
    Failure failure = test(flaw).assertViolates(property).outcome().failure(property).orElseThrow();

    assertThat(failure.history().faults())
        .singleElement()
        .satisfies(
            crash ->
                assertThat(crash.fault().detail())
                    .contains("crashed within a step, before it wrote \"" + key + "\""));
    Failure again =
        test(flaw).replay(requireNonNull(failure.replayFile()).get()).outcome().failures().get(0);
    assertThat(again.property()).isEqualTo(property);
    assertThat(again.history().events()).isEqualTo(failure.history().events());
  }

  @Test
  void aNodeThatStoresBeforeItAnswersHolds() {
    assertThat(test(Flaw.NONE).runs(400).run().verdict()).isEqualTo(Verdict.HOLDS);
  }
}
