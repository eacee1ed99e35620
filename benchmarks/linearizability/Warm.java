import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Importer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * Times checking alone in a warm JVM: {@code Warm MODEL REPEATS FILE...} prints each file's verdict
 * and median milliseconds. The time includes pairing the records and explaining a violation.
 */
public final class Warm {
  private static final long WARM_UP_NANOS = 8_000_000_000L;

  private Warm() {}

  public static void main(String[] args) {
    List<Property> property = List.of(new Linearizable().model(Models.named(args[0])));
    int repeats = Integer.parseInt(args[1]);
    List<Path> files = Arrays.stream(args).skip(2).map(Path::of).toList();
    for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
      files.forEach(file -> Checker.check(new Analysis(Importer.read(file)), property));
    }
    for (Path file : files) {
      double[] millis = new double[repeats];
      Verdict verdict = Verdict.UNKNOWN;
      for (int i = 0; i < repeats; i++) {
        // Read afresh, so that no string has its hash already.
        History history = Importer.read(file);
        long start = System.nanoTime();
        verdict = Checker.check(new Analysis(history), property).verdict();
        millis[i] = (System.nanoTime() - start) / 1e6;
      }
      Arrays.sort(millis);
      System.out.println(file + "\t" + verdict + "\t" + millis[repeats / 2]);
    }
  }
}
