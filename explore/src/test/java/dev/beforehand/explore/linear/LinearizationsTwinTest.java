package dev.beforehand.explore.linear;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.faults.run.EventFactory;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.impl.step.Effect;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** The model checker's judge of linearizability agrees with the history checker. */
class LinearizationsTwinTest {
  private static final int PROCESSES = 3;

  @Property(tries = 1500, seed = "15")
  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  @SuppressWarnings("unchecked") // The model is only given its own states and actions.
  void onRandomOperations(@ForAll long seed) {
    Random random = new Random(seed);
    Model<Object, Object> model = (Model<Object, Object>) Models.named("cas-register");
    EventFactory events = new EventFactory(PROCESSES);
    HistoryBuilder history = History.builder();
    Linearizations judged = Linearizations.START;
    Effect.Invoke[] open = new Effect.Invoke[PROCESSES];
    for (long time = 0; time < 14; time++) {
      int process = random.nextInt(PROCESSES);
      Effect effect = open[process] == null ? call(random) : end(open[process], random);
      open[process] = effect instanceof Effect.Invoke call ? call : null;
      history.add(events.event(process, effect, time).time(time).build());
      judged = judged.after(model, process, effect);
    }
    Verdict verdict =
        new Linearizable().model(model).check(new Analysis(history.build())).verdict();
    assertThat(judged.ways().isEmpty()).isEqualTo(verdict == Verdict.VIOLATED);
    Statistics.collect(judged.ways().isEmpty());
    Statistics.coverage(
        coverage -> {
          coverage.check(true).percentage(share -> share > 15);
          coverage.check(false).percentage(share -> share > 15);
        });
  }

  private static Effect.Invoke call(Random random) {
    String key = random.nextInt(5) == 0 ? "y" : "x";
    long written = 1L + random.nextInt(2);
    return switch (random.nextInt(5)) {
      case 0, 1 -> new Effect.Invoke("read", key, null, false);
      case 2, 3 -> new Effect.Invoke("write", key, written, false);
      default -> new Effect.Invoke("cas", key, Arrays.asList(value(random), written), false);
    };
  }

  private static Effect end(Effect.Invoke call, Random random) {
    return switch (random.nextInt(8)) {
      case 0 -> new Effect.Fail(call.f(), call.key());
      case 1, 2 -> new Effect.Info(call.f(), call.key());
      default ->
          new Effect.Ok(
              call.f(), call.key(), call.argument() == null ? value(random) : null, null, null);
    };
  }

  private static Long value(Random random) {
    return Arrays.asList(null, 1L, 2L).get(random.nextInt(3));
  }
}
