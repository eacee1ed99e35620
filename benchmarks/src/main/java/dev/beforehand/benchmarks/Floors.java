package dev.beforehand.benchmarks;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The least that a JVM must do for some work: {@code Floors start|lines FILE|tokens FILE}. */
final class Floors {
  private Floors() {}

  public static void main(String[] args) throws IOException {
    System.out.println(
        switch (args[0]) {
          case "lines" -> lines(args[1]);
          case "tokens" -> tokens(args[1]);
          default -> 0;
        });
  }

  private static long lines(String file) throws IOException {
    try (Stream<String> lines = Files.lines(Path.of(file))) {
      return lines.count();
    }
  }

  private static long tokens(String file) throws IOException {
    long tokens = 0;
    try (JsonParser parser = new JsonFactory().createParser(new File(file))) {
      while (parser.nextToken() != null) {
        tokens++;
      }
    }
    return tokens;
  }
}
