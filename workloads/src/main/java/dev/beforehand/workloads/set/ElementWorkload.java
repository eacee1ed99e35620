package dev.beforehand.workloads.set;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.impl.Invocation;
import dev.beforehand.workloads.WorkloadDefinition;
import dev.beforehand.workloads.WorkloadProperties;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Clients that add distinct integers from 0 and read them all, as of a set or a broadcast.
 *
 * @param isOrdered whether the order of a read's elements means something
 */
public record ElementWorkload(ElementWire wire, List<Property> ownProperties, boolean isOrdered)
    implements WorkloadDefinition<ElementWorkload.Numbering> {

  private static final Invocation READ = Invocation.of(Event.READ);

  /** A client's next element, and how far apart its elements are, so that they are no other's. */
  public record Numbering(long next, int stride) {}

  @Override
  public Numbering newClient(int client, int clients) {
    return new Numbering(client, clients);
  }

  @Override
  public List<Invocation> next(Numbering client) {
    return List.of(new Invocation(wire.add(), null, client.next), READ);
  }

  @Override
  public Numbering after(
      Numbering client, Invocation call, EventType outcome, @Nullable Object result) {
    if (!call.equals(READ)) {
      return new Numbering(client.next + client.stride, client.stride);
    }
    if (outcome == EventType.OK
        && !(isOrdered ? result instanceof List : result instanceof Collection)) {
      throw new IllegalArgumentException("read returns a " + (isOrdered ? "List" : "Collection"));
    }
    return client;
  }

  @Override
  public List<Invocation> finalCalls(Numbering client) {
    return List.of(READ);
  }

  @Override
  public boolean succeedsAlone(Invocation call) {
    return true;
  }

  @Override
  public Optional<Duration> timeout() {
    return Optional.of(Duration.ofMillis(200));
  }

  /** Reads grow with each element. A wrong order shows only where calls are close together. */
  @Override
  public OptionalDouble rate() {
    return OptionalDouble.of(isOrdered ? 100 : 25);
  }

  @Override
  public boolean resembles(Analysis analysis) {
    return WorkloadDefinition.super.resembles(analysis)
        && WorkloadProperties.readsReturn(analysis, Collection.class);
  }
}
