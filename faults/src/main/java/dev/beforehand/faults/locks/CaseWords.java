package dev.beforehand.faults.locks;

import dev.beforehand.histories.InputException;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes the words in the text of a {@link Disruption}. */
final class CaseWords {
  private CaseWords() {}

  static <E extends Enum<E>> E named(String what, String word, E[] values) {
    return Stream.of(values)
        .filter(value -> word(value).equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(
            () ->
                InputException.unknown(
                    what, word, Stream.of(values).map(CaseWords::word).toList()));
  }

  static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The first word, such as {@code release} or {@code call:write}. */
  static String firstWord(Disruption disruption) {
    String operation = disruption.operation();
    return word(disruption.phase()) + (operation == null ? "" : ":" + operation);
  }

  static Cut.Phase phase(String firstWord) {
    return named("phase", firstWord.split(":", 2)[0], Cut.Phase.values());
  }

  static @Nullable String operation(String firstWord) {
    return firstWord.contains(":") ? firstWord.split(":", 2)[1] : null;
  }
}
