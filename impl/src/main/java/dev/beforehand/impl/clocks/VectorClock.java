package dev.beforehand.impl.clocks;

import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Clock;
import java.util.Map;

/** A counter for each process: a happened before b exactly when a has the smaller vector. */
public final class VectorClock implements Clock {
  @Override
  public Stamp initial() {
    return Stamp.Vector.of(Map.of());
  }

  @Override
  public Stamp tick(Stamp last, String process, long now) {
    return advanced(entries(last), process);
  }

  @Override
  public Stamp receive(Stamp last, Stamp carried, String process, long now) {
    Map<String, Long> known = entries(last);
    entries(carried).forEach((other, count) -> known.merge(other, count, Math::max));
    return advanced(known, process);
  }

  private static Stamp advanced(Map<String, Long> known, String process) {
    known.merge(process, 1L, Math::addExact);
    return Stamp.Vector.of(known);
  }

  private static Map<String, Long> entries(Stamp stamp) {
    return ((Stamp.Vector) stamp).entries();
  }
}
