package dev.beforehand.checker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.util.PlainValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Damage to one record may make a violation unknown or the file bad, but never makes it hold. */
class DamagedRecordTest {
  private enum Damage {
    NO_TIME,
    NO_INDEX,
    NO_PROCESS,
    NO_TYPE,
    RECORD_RENAMED,
    OPERATION_RENAMED,
    FOREIGN_RECORD
  }

  private record Line(int call, Map<String, Object> fields) {}

  @Property(tries = 1000, seed = "13")
  void aViolatedHistoryNeverHolds(@ForAll long seed, @ForAll Damage damage) {
    Random random = new Random(seed);
    List<Line> lines = history(random);
    while (!verdict(lines).equals(Optional.of(Verdict.VIOLATED))) {
      lines = history(random);
    }
    List<Line> events = lines.stream().filter(line -> line.call >= 0).toList();
    Line struck = events.get(random.nextInt(events.size()));
    switch (damage) {
      case NO_TIME -> struck.fields.remove("time");
      case NO_INDEX -> struck.fields.remove("index");
      case NO_PROCESS -> struck.fields.remove("process");
      case NO_TYPE -> struck.fields.remove("type");
      case RECORD_RENAMED -> struck.fields.put("f", "other");
      case OPERATION_RENAMED ->
          lines.stream()
              .filter(line -> line.call == struck.call)
              .forEach(line -> line.fields.put("f", "other"));
      case FOREIGN_RECORD ->
          lines.add(random.nextInt(lines.size()), new Line(-1, Map.of("pid", 1, "event", "ok")));
    }
    assertThat(verdict(lines)).as(text(lines)).isNotEqualTo(Optional.of(Verdict.HOLDS));
  }

  /**
   * Three clients of a lock or a register, ordered by times, indexes or both, in any file order.
   */
  private static List<Line> history(Random random) {
    boolean lock = random.nextBoolean();
    int evidence = random.nextInt(3);
    int[] steps = new int[3];
    int[] calls = new int[3];
    boolean[] writes = new boolean[3];
    List<Line> lines = new ArrayList<>();
    for (int now = 0, process = 0, size = 6 + random.nextInt(12); now < size; now++) {
      process = random.nextInt(3) == 0 ? random.nextInt(3) : process;
      int step = steps[process]++;
      boolean invoke = step % 2 == 0;
      if (invoke) {
        calls[process] = now;
        writes[process] = random.nextBoolean();
      }
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("process", process);
      fields.put("type", invoke ? "invoke" : "ok");
      fields.put(
          "f", lock ? (step % 4 < 2 ? "acquire" : "release") : writes[process] ? "write" : "read");
      if (!lock && (writes[process] || !invoke)) {
        fields.put("value", writes[process] ? calls[process] % 2 : random.nextInt(2));
      }
      if (evidence != 0) {
        fields.put("time", 10 * now);
      }
      if (evidence != 1) {
        fields.put("index", now);
      }
      lines.add(new Line(calls[process], fields));
    }
    if (random.nextBoolean()) {
      lines.sort(Comparator.comparing(line -> (Integer) line.fields.get("process")));
    }
    if (lock && random.nextBoolean()) {
      lines.add(0, new Line(-1, Map.of("beforehand", 1, "properties", List.of("exclusion"))));
      lines.add(new Line(-1, Map.of("end", true)));
    }
    return lines;
  }

  private static String text(List<Line> lines) {
    return lines.stream()
        .map(line -> PlainValues.json(line.fields))
        .collect(Collectors.joining("\n"));
  }

  /** The verdict, or none for bad input. */
  private static Optional<Verdict> verdict(List<Line> lines) {
    try {
      return Optional.of(Checker.check(JsonReader.parse(text(lines))).verdict());
    } catch (InputException e) {
      return Optional.empty();
    }
  }
}
