package dev.beforehand.histories.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.Timestamp;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

/** The compact forms of stamps and ids against plain collections. */
class StorageTest {
  @Provide
  Arbitrary<List<String>> ids() {
    return Arbitraries.oneOf(
            Arbitraries.strings().withChars("m-019").ofMaxLength(4),
            Arbitraries.strings().withChars("019").ofMinLength(14).ofMaxLength(22))
        .list();
  }

  @Property(seed = "1", tries = 300)
  void messageIdsNumberDistinctNames(@ForAll("ids") List<String> names) {
    assertNumbersLikeAMap(names);
  }

  @Test
  void messageIdsCopeWithMorePrefixesThanTheyKeep() {
    assertNumbersLikeAMap(
        IntStream.range(0, 12_000).mapToObj(i -> i % 6000 + "x" + i % 3).toList());
  }

  private static void assertNumbersLikeAMap(List<String> names) {
    MessageIdTable ids = new MessageIdTable();
    Map<String, Integer> twin = new HashMap<>();
    for (String name : names) {
      twin.putIfAbsent(name, twin.size());
      assertThat(ids.intern(name)).isEqualTo(twin.get(name));
      assertThat(ids.name(twin.get(name))).isEqualTo(name);
    }
  }

  @Provide
  Arbitrary<Map<String, Long>> vectors() {
    return Arbitraries.maps(Arbitraries.of("a", "b", "c"), Arbitraries.longs().between(0, 2))
        .ofMaxSize(3);
  }

  @Property(seed = "1")
  void vectorsCompareEntryByEntry(
      @ForAll("vectors") Map<String, Long> a, @ForAll("vectors") Map<String, Long> b) {
    long[] left = Stream.of("a", "b", "c").mapToLong(name -> a.getOrDefault(name, 0L)).toArray();
    long[] right = Stream.of("a", "b", "c").mapToLong(name -> b.getOrDefault(name, 0L)).toArray();
    boolean before =
        !Arrays.equals(left, right) && IntStream.range(0, 3).allMatch(i -> left[i] <= right[i]);
    Stamp first = Stamp.Vector.of(a);
    Stamp second = Stamp.Vector.of(b);
    History history = History.of(List.of(stamped(first), stamped(second)));

    assertThat(first.isBefore(second)).isEqualTo(before);
    assertThat(history.isStampedBefore(0, 1)).isEqualTo(before);
    assertThat(Integer.signum(first.compareTo(second)))
        .isEqualTo(Integer.signum(Arrays.compare(left, right)));
    assertThat(history.stamp(1)).isEqualTo(second);
  }

  @Test
  void aVectorIsAlwaysInItsOneFormAndCannotBeChanged() {
    long[] counts = {1, 2};
    Stamp.Vector vector = new Stamp.Vector(List.of("a", "b"), counts);
    counts[0] = 7;
    vector.counts()[1] = 7;
    assertThat(vector).isEqualTo(Stamp.Vector.of(Map.of("a", 1L, "b", 2L, "c", 0L)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Stamp.Vector(List.of("b", "a"), counts));
    assertThatIllegalArgumentException().isThrownBy(() -> Stamp.Vector.of(Map.of("a", -1L)));
  }

  @Test
  void stampsSurviveAcrossPages() {
    List<Event> events =
        LongStream.range(0, 20_000).mapToObj(i -> stamped(new Stamp.Hybrid(i / 7, i % 7))).toList();
    History history = History.of(events);
    assertThat(history.events()).isEqualTo(events);
    assertThat(IntStream.range(1, events.size())).allMatch(e -> history.isStampedBefore(e - 1, e));
  }

  @Test
  void theTotalOrderBreaksTiesByProcess() {
    Timestamp first = new Timestamp(new Stamp.Scalar(1), 9);
    Timestamp second = new Timestamp(new Stamp.Scalar(2), 2);
    Timestamp third = new Timestamp(new Stamp.Scalar(2), 10);
    assertThat(Stream.of(third, first, second).sorted()).containsExactly(first, second, third);
  }

  private static Event stamped(Stamp stamp) {
    return Event.of("P", EventType.LOCAL).clock(stamp).build();
  }
}
