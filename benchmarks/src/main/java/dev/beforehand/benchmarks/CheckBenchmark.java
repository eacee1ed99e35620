package dev.beforehand.benchmarks;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.JsonReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** All that the command {@code check} does with a file, beside only tokenising that file. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 2)
@Measurement(iterations = 5)
@Fork(
    value = 1,
    jvmArgs = {"-Xms2g", "-Xmx2g", "-XX:+UseParallelGC"})
public class CheckBenchmark {
  static final int SMALL = 1_000_000;
  static final int LARGE = 10_000_000;

  @Param({"" + SMALL, "" + LARGE})
  public int events;

  private Path file = Path.of("");

  /** Where {@link Ratios} leaves the history of about this many events. */
  static Path fileOf(int events) {
    return Path.of("target", "benchmarks", events + ".jsonl");
  }

  @Setup
  public void findFile() {
    file = fileOf(events);
  }

  @Benchmark
  public long check() {
    Result result = Checker.check(JsonReader.read(file));
    if (result.verdict() != Verdict.HOLDS) {
      throw new IllegalStateException(result.findings().toString());
    }
    return result.analysis().graph().orderedPairs();
  }

  @Benchmark
  public long tokenise() throws IOException {
    long tokens = 0;
    try (JsonParser parser = new JsonFactory().createParser(file.toFile())) {
      while (parser.nextToken() != null) {
        tokens++;
      }
    }
    return tokens;
  }
}
