package dev.beforehand.checker.linear;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.BruteForceLinearizer.Op;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

class LinearizableTwinTest {
  // The versioned register has values of another shape, and a twin test of its own.
  private static final List<String> MODELS =
      Models.names().stream().filter(name -> !name.equals("versioned-register")).toList();

  @Provide
  Arbitrary<String> models() {
    return Arbitraries.of(MODELS);
  }

  @Provide
  Arbitrary<Long> seeds() {
    return Arbitraries.randomValue(Random::nextLong);
  }

  @Property(tries = 5_000, seed = "6")
  void agreesWithEveryOrder(@ForAll("models") String model, @ForAll("seeds") long seed) {
    Statistics.collect(model + " " + compare(model, seed, 4 + Math.floorMod(seed, 11)));
    Statistics.coverage(
        seen -> {
          for (String name : MODELS) {
            seen.check(name + " " + Verdict.HOLDS).count(count -> count > 100);
            seen.check(name + " " + Verdict.VIOLATED).count(count -> count > 50);
          }
        });
  }

  /** Long enough for checkpoints, and for a narrow search to lose the only order. */
  @Property(tries = 300, seed = "6")
  void agreesOnLongerHistories(@ForAll("seeds") long seed) {
    compare(seed % 3 == 0 ? "reentrant-mutex" : "cas-register", seed, 36);
  }

  @Property(tries = 4, seed = "6")
  void agreesAtTheEdgeOfLongerHistories(@ForAll("seeds") long seed) {
    compareWhileMutating(seed % 2 == 0 ? "kv" : "cas-register", seed, 24);
  }

  @Property(tries = 50, seed = "6")
  void agreesAtTheEdgeOfWhatHolds(@ForAll("models") String model, @ForAll("seeds") long seed) {
    compareWhileMutating(model, seed, 6 + Math.floorMod(seed, 7));
  }

  static void compareWhileMutating(String name, long seed, int size) {
    HistoryMutator mutator = new HistoryMutator(name, seed, size);
    List<Op> ops = List.of();
    for (int step = 0; step < 10 * size; step++) {
      List<Op> next = mutator.change(ops);
      ops = compare(name, next, HistoryMutator.history(next)) == Verdict.VIOLATED ? ops : next;
    }
  }

  static Verdict compare(String name, long seed, int size) {
    RandomObjectHistory random = new RandomObjectHistory(name, seed, size);
    return compare(name, random.ops, random.history());
  }

  private static Verdict compare(String name, List<Op> ops, History history) {
    Verdict expected =
        ops.stream().noneMatch(op -> op.outcome() == EventType.OK)
            ? Verdict.UNKNOWN
            : BruteForceLinearizer.isLinearizable(name, ops) ? Verdict.HOLDS : Verdict.VIOLATED;
    Linearizable builtIn = new Linearizable().model(Models.named(name));
    Linearizable plain = new Linearizable().model(asUsers(Models.named(name)));
    Analysis analysis = new Analysis(history);
    for (Linearizable property : List.of(builtIn, builtIn.narrow(), plain.narrow())) {
      assertThat(property.check(analysis).verdict())
          .as(() -> name + "\n" + JsonHistoryWriter.toString(analysis.history()))
          .isEqualTo(expected);
    }
    return expected;
  }

  /** The same behaviour, without what lets the search take shortcuts. */
  private static <S, A> Model<S, A> asUsers(Model<S, A> model) {
    return new Model<>() {
      @Override
      public S initial() {
        return model.initial();
      }

      @Override
      public A action(Call call) {
        return model.action(call);
      }

      @Override
      public S step(S state, A action) {
        return model.step(state, action);
      }
    };
  }
}
