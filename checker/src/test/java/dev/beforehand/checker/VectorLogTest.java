package dev.beforehand.checker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.histories.Importer;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;

/** A ShiViz log with one entry changed holds exactly if some run could have written it. */
class VectorLogTest {
  private static final int HOSTS = 3;

  @Provide
  Arbitrary<Long> seeds() {
    return Arbitraries.randomValue(Random::nextLong);
  }

  @Property(tries = 600, seed = "6")
  void agreesWithTheDefinition(@ForAll("seeds") long seed) throws IOException {
    Random random = new Random(seed);
    List<List<int[]>> clocks = run(random);
    int host = random.nextInt(HOSTS);
    int other = (host + 1 + random.nextInt(HOSTS - 1)) % HOSTS;
    anyOf(clocks.get(host), random)[other] = random.nextInt(clocks.get(other).size() + 1);
    String log = log(clocks, random);
    String outcome = judge(log);
    assertThat(outcome.equals("holds")).as(log).isEqualTo(isConsistent(clocks));
    Statistics.collect(outcome);
    Statistics.coverage(
        seen ->
            List.of("holds", "violated", "cycle").forEach(o -> seen.check(o).count(n -> n > 30)));
  }

  private static int[] anyOf(List<int[]> clocks, Random random) {
    return clocks.get(random.nextInt(clocks.size()));
  }

  private static List<List<int[]>> run(Random random) {
    List<List<int[]>> clocks = new ArrayList<>();
    for (int step = 0; step < 12; step++) {
      int host = step < HOSTS ? step : random.nextInt(HOSTS);
      if (step < HOSTS) {
        clocks.add(new ArrayList<>());
      }
      List<int[]> own = clocks.get(host);
      int[] clock = step < HOSTS ? new int[HOSTS] : own.get(own.size() - 1).clone();
      if (step >= HOSTS) {
        int[] heard = anyOf(clocks.get(random.nextInt(HOSTS)), random);
        Arrays.setAll(clock, h -> Math.max(clock[h], heard[h]));
      }
      clock[host]++;
      own.add(clock);
    }
    return clocks;
  }

  private static String log(List<List<int[]>> clocks, Random random) {
    List<String> records = new ArrayList<>();
    for (int host = 0; host < HOSTS; host++) {
      for (int[] c : clocks.get(host)) {
        records.add("%d {\"0\":%d, \"1\":%d, \"2\":%d}\nevent\n".formatted(host, c[0], c[1], c[2]));
      }
    }
    Collections.shuffle(records, random);
    return String.join("", records);
  }

  private static String judge(String log) throws IOException {
    Path file = Files.writeString(Files.createTempFile("vectors", ".log"), log);
    try {
      return Checker.check(Importer.read(file)).verdict().toString();
    } catch (InputException e) {
      assertThat(e).hasMessageContaining("cycle");
      return "cycle";
    } finally {
      Files.delete(file);
    }
  }

  /** Each event that a clock counts, other than its own, has a smaller clock. */
  private static boolean isConsistent(List<List<int[]>> clocks) {
    for (int host = 0; host < HOSTS; host++) {
      for (int[] clock : clocks.get(host)) {
        for (int other = 0; other < HOSTS; other++) {
          for (int[] known : clocks.get(other).subList(0, clock[other] - (other == host ? 1 : 0))) {
            if (known[host] >= clock[host]
                || IntStream.range(0, HOSTS).anyMatch(h -> known[h] > clock[h])) {
              return false;
            }
          }
        }
      }
    }
    return true;
  }
}
