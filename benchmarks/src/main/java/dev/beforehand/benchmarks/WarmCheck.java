package dev.beforehand.benchmarks;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Importer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * {@code WarmCheck MODEL FILE...} prints each file's verdict, and times checking them all. That
 * includes pairing the records and explaining a violation, but not reading.
 */
final class WarmCheck {
  private static final int SECONDS = 3;

  private WarmCheck() {}

  public static void main(String[] args) {
    List<Property> property = List.of(new Linearizable().model(Models.named(args[0])));
    List<History> histories =
        Arrays.stream(args).skip(1).map(Path::of).map(Importer::read).toList();
    histories.forEach(
        one -> System.out.println(Checker.check(new Analysis(one), property).verdict()));
    WarmTimer.print(
        SECONDS,
        1,
        () -> {
          histories.forEach(one -> Checker.check(new Analysis(one), property));
          return 1;
        });
  }
}
