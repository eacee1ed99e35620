package dev.beforehand.checker.readings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.JsonReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Logs of locks whose key, thread or outcome is in a field of a name that means nothing. */
class HiddenFieldTwinTest {
  private enum Hidden {
    NOTHING,
    KEY,
    THREAD,
    OUTCOME
  }

  @Property(seed = "1978", tries = 600)
  @StatisticsReport(onFailureOnly = true)
  void theVerdictIsRightOrNamesTheField(
      @ForAll long seed, @ForAll Hidden hidden, @ForAll boolean logsCalls) {
    Random random = new Random(seed);
    StringBuilder log = new StringBuilder();
    Map<Integer, String> held = new HashMap<>();
    boolean overlap = false;
    for (int step = 0, steps = 2 + random.nextInt(10); step < steps; step++) {
      int client = random.nextInt(3);
      boolean releases = held.containsKey(client);
      String lock =
          releases ? held.remove(client) : "L" + (hidden == Hidden.KEY ? random.nextInt(2) : 0);
      boolean refused =
          hidden == Hidden.OUTCOME
              && !releases
              && held.containsValue(lock)
              && random.nextInt(4) > 0;
      if (!releases && !refused) {
        overlap |= held.containsValue(lock);
        held.put(client, lock);
      }
      for (String type : logsCalls ? List.of("invoke", "ok") : List.of("ok")) {
        String value =
            switch (hidden) {
              case NOTHING -> "same";
              case KEY -> lock;
              case THREAD -> "t" + client;
              case OUTCOME -> type.equals("invoke") ? "?" : refused ? "zajęty" : "tak";
            };
        log.append(
            "{'process':%d,'type':'%s','f':'%s','time':%d,'level':'%s','host':'h%d','ćma':{'字':'%s'}}\n"
                .formatted(
                    hidden == Hidden.THREAD ? client / 2 : client,
                    type,
                    releases ? "release" : "acquire",
                    log.length(),
                    releases ? "DEBUG" : "INFO",
                    client / 2,
                    value));
      }
    }

    Finding finding =
        Checker.check(JsonReader.parse(log.toString().replace('\'', '"')))
            .findings()
            .get("exclusion");
    if (finding.verdict() == Verdict.UNKNOWN && hidden != Hidden.NOTHING) {
      assertThat(finding.reason()).as("%s", log).contains("ćma.字");
    } else {
      assertThat(finding.verdict())
          .as("%s", log)
          .isEqualTo(overlap ? Verdict.VIOLATED : Verdict.HOLDS);
    }
    Statistics.collect(finding.verdict());
    Statistics.coverage(
        seen ->
            List.of(Verdict.values())
                .forEach(verdict -> seen.check(verdict).percentage(share -> share > 10)));
  }
}
