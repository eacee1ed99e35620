package dev.beforehand.checker.clocks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Finding;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.Instants;
import dev.beforehand.histories.util.PlainValues;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns totally ordered stamps of any type into numbers in the same order. What strings mean, such
 * as numbers or UUIDs, is decided from all of them together, so that the order is transitive.
 */
final class StampRanks {
  private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,100}(\\.\\d{1,100})?");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final int DIGITS_OF_LONG = 20;

  private StampRanks() {}

  /**
   * What {@code check} finds, given a number for each of the events. It is unknown if the stamps
   * can be read in two orders that give different verdicts.
   *
   * @throws InputException if a stamp has no order, or is of another type than the rest
   */
  static Finding judge(
      History history,
      int[] events,
      IntFunction<@Nullable Object> stamps,
      Function<IntToLongFunction, Finding> check) {
    Optional<RecordedComparisons> recorded = RecordedComparisons.of(history, IntStream.of(events));
    if (recorded.isPresent()) {
      return check.apply(recorded.get()::rank);
    }
    if (IntStream.of(events).allMatch(event -> stamps.apply(event) instanceof Long)) {
      return check.apply(event -> (Long) requireNonNull(stamps.apply(event)));
    }
    List<Object> values =
        IntStream.of(events).mapToObj(event -> value(history, event, stamps.apply(event))).toList();
    List<Object> meant = meanings(values);
    for (int i = 0; i < events.length; i++) {
      if (meant.get(i) instanceof String != meant.get(0) instanceof String
          || meant.get(i) instanceof List != meant.get(0) instanceof List) {
        throw history.badInput(
            events[i],
            "mixed kinds of stamp: this one cannot be compared with that at "
                + history.location(events[0]));
      }
    }
    Finding found = check.apply(ranks(events, meant));
    // Strings of one length, such as ULIDs, are made to be compared as text.
    boolean ragged =
        meant.get(0) instanceof String
            && meant.stream().map(text -> text.toString().length()).distinct().count() > 1;
    if (ragged
        && check.apply(ranks(events, meant.stream().map(StampRanks::padded).toList())).verdict()
            != found.verdict()) {
      return Finding.unknown(
          "the verdict depends on whether the digits in stamps compare as text or as numbers; pad"
              + " them with zeros, or write each stamp as an array of its parts");
    }
    return found;
  }

  private static Object value(History history, int event, @Nullable Object stamp) {
    try {
      return new Stamp.Plain(Objects.requireNonNullElse(PlainValues.plain(stamp), Map.of()))
          .value();
    } catch (IllegalArgumentException e) {
      throw history.badInput(
          event, "the \"value\" of a stamp must be a number, a string or an array of these");
    }
  }

  /** The values as numbers, UUIDs or instants if all of them spell one, and else as they are. */
  private static List<Object> meanings(List<Object> values) {
    List<Function<Object, @Nullable Object>> readings =
        List.of(
            StampRanks::asNumber,
            StampRanks::asTimeUuid,
            value -> StampTimes.uuid(value).map(UUID::toString).orElse(null),
            value -> value instanceof String text ? Instants.nanos(text) : null);
    for (Function<Object, @Nullable Object> reading : readings) {
      List<Object> read = values.stream().map(reading).takeWhile(Objects::nonNull).toList();
      if (read.size() == values.size()) {
        return read;
      }
    }
    return values;
  }

  private static @Nullable Object asNumber(Object value) {
    if (value instanceof String text) {
      return DECIMAL.matcher(text).matches() ? new BigDecimal(text) : null;
    }
    return value instanceof BigDecimal ? value : null;
  }

  /** A UUID of version 1 has the low bits of its time first. */
  private static @Nullable Object asTimeUuid(Object value) {
    return StampTimes.uuid(value)
        .filter(uuid -> uuid.version() == 1)
        .map(uuid -> List.of(uuid.timestamp(), uuid.toString()))
        .orElse(null);
  }

  private static Object padded(Object text) {
    return DIGITS
        .matcher(text.toString())
        .replaceAll(
            run -> "0".repeat(Math.max(0, DIGITS_OF_LONG - run.group().length())) + run.group());
  }

  private static IntToLongFunction ranks(int[] events, List<Object> values) {
    Stamp[] stamps = values.stream().map(Stamp.Plain::new).toArray(Stamp[]::new);
    int[] sorted = IntStream.range(0, events.length).toArray();
    IntArrays.mergeSort(sorted, (a, b) -> stamps[a].compareTo(stamps[b]));
    Int2IntMap ranks = new Int2IntOpenHashMap(events.length);
    int rank = 0;
    for (int i = 0; i < sorted.length; i++) {
      rank += i > 0 && stamps[sorted[i - 1]].isBefore(stamps[sorted[i]]) ? 1 : 0;
      ranks.put(events[sorted[i]], rank);
    }
    return ranks::get;
  }
}
