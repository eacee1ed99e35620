package dev.beforehand.histories;

import dev.beforehand.histories.jepsen.JepsenLogReader;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The file formats from which a history can be read, and how to tell them apart. */
public enum HistoryFormat {
  /** Beforehand's JSON Lines, or Jepsen's operations as JSON, in lines or in one array. */
  JSON,
  EDN,
  JEPSEN_LOG,
  SHIVIZ,
  /** A log of plain text, whose lines a pattern divides into fields. */
  TEXT,
  /** The JSON of a trace from OpenTelemetry, Jaeger or Zipkin. */
  TRACE;

  /** How much of a file {@link #detect} needs, to get past the set-up lines of a log. */
  static final int START_BYTES = 1 << 18;

  /**
   * The format of this name, in any letter case.
   *
   * @throws InputException if there is none
   */
  public static HistoryFormat named(String name) {
    return Arrays.stream(values())
        .filter(format -> format.toString().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(() -> InputException.unknown("format", name, List.of(values())));
  }

  /** The format that a file's extension names. Too many tools write .log and .txt to tell. */
  static Optional<HistoryFormat> byExtension(String file) {
    String name = file.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "json", "jsonl", "ndjson" -> Optional.of(JSON);
      case "edn" -> Optional.of(EDN);
      default -> Optional.empty();
    };
  }

  /** The format of a file that starts with this text. */
  static HistoryFormat detect(String start) {
    String text = start.replace("\uFEFF", "").stripLeading();
    if (text.isEmpty() || begins(text, "\\[?\\s*+(\\{\\s*+[\"}]|]\\s*+$)")) {
      return JSON;
    }
    if (begins(text, ";|[\\[(]?\\s*+(;|(#[\\w.]++\\s*+)?\\{\\s*+:)")) {
      return EDN;
    }
    return JepsenLogReader.recognizes(text) ? JEPSEN_LOG : SHIVIZ;
  }

  private static boolean begins(String text, String regex) {
    return Pattern.compile(regex).matcher(text).lookingAt();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
