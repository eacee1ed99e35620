package dev.beforehand.workloads.uniqueids;

import dev.beforehand.checker.CallEvent;
import dev.beforehand.checker.Monitor;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePSet;
import org.pcollections.PSet;

/** The property {@code unique}: no two calls return the same id. Each key is a generator apart. */
record Unique() implements Monitor<Unique.Issued> {

  private static final int MAX_SHOWN_CHARACTERS = 80;

  record Id(@Nullable String key, @Nullable Object value) {}

  /** The ids so far, and the one that came twice, if one did. */
  record Issued(PSet<Id> ids, @Nullable Id repeated) {}

  @Override
  public String name() {
    return "unique";
  }

  @Override
  public String description() {
    return "No two calls of generate return the same id";
  }

  @Override
  public boolean isSafety() {
    return true;
  }

  @Override
  public boolean judges(String operation) {
    return operation.equals(UniqueIds.GENERATE);
  }

  @Override
  public boolean usesOrder() {
    return false;
  }

  @Override
  public Issued initial() {
    return new Issued(HashTreePSet.empty(), null);
  }

  @Override
  public Issued step(Issued issued, CallEvent event) {
    if (!event.isOk()) {
      return issued;
    }
    if (event.result() == null) {
      throw new IllegalArgumentException("an ok of generate needs the id as its \"value\"");
    }
    Id id = new Id(event.key(), event.result());
    PSet<Id> ids = issued.ids.plus(id);
    return new Issued(ids, ids.size() == issued.ids.size() ? id : issued.repeated);
  }

  @Override
  public Optional<String> violation(Issued issued, boolean settled) {
    return Optional.ofNullable(issued.repeated)
        .map(id -> TextFormat.clip(PlainValues.json(id.value), MAX_SHOWN_CHARACTERS))
        .map(id -> "the id " + id + " was given out twice");
  }

  @Override
  public Optional<String> whyUntested(Issued issued) {
    return issued.ids.size() < 2 ? Optional.of("only one id was given out") : Optional.empty();
  }

  @Override
  public boolean isWitness(Issued issued, CallEvent event) {
    return event.isOk() && new Id(event.key(), event.result()).equals(issued.repeated);
  }
}
