package dev.beforehand.histories;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;

/**
 * The order in real time of a history's operations and crashes, read from their indexes, their
 * times or their places in the file. Events at the same instant are concurrent.
 */
public final class RealTimeOrder {
  /** What the order is read from. */
  public enum Source {
    INDEX("index"),
    TIME("time"),
    FILE_ORDER("file");

    private final String option;

    Source(String option) {
      this.option = option;
    }

    /**
     * The source that {@code --order} calls so, in any letter case.
     *
     * @throws InputException if there is none
     */
    public static Source named(String name) {
      return Arrays.stream(values())
          .filter(source -> source.option.equalsIgnoreCase(name.strip()))
          .findFirst()
          .orElseThrow(
              () ->
                  InputException.unknown(
                      "order", name, Arrays.stream(values()).map(Source::option).toList()));
    }

    /** What {@code --order} calls it. */
    public String option() {
      return option;
    }
  }

  private final Source source;
  private final IntToLongFunction instants;
  private final String description;
  private final Supplier<List<RealTimeOrder>> alternatives;

  RealTimeOrder(Source source, IntToLongFunction instants, String description) {
    this(source, instants, description, List::of);
  }

  private RealTimeOrder(
      Source source,
      IntToLongFunction instants,
      String description,
      Supplier<List<RealTimeOrder>> alternatives) {
    this.source = source;
    this.instants = instants;
    this.description = description;
    this.alternatives = alternatives;
  }

  /**
   * The order that the history's options name, or else the best that it gives: by {@code index} in
   * a single file, else by {@code time}, else file order if nothing speaks against it.
   *
   * @throws InputException if that order contradicts the order of one process's own events
   */
  public static Optional<RealTimeOrder> of(History history) {
    return new OrderSelection(history).best();
  }

  /** Why {@link #of} finds no order, as a clause. */
  public static String whyAbsent(History history) {
    return new OrderSelection(history).whyNone();
  }

  /** How to settle the order of this history, as a clause that offers no order it contradicts. */
  public static String advice(History history) {
    return new OrderSelection(history).advice();
  }

  public Source source() {
    return source;
  }

  /** The instant of an operation or crash, or {@link History#ABSENT} for an event without one. */
  public long at(int event) {
    return instants.applyAsLong(event);
  }

  /** The other orders for which the history has evidence. A verdict is certain if they agree. */
  public List<RealTimeOrder> alternatives() {
    return alternatives.get();
  }

  RealTimeOrder withAlternatives(Supplier<List<RealTimeOrder>> others) {
    return new RealTimeOrder(source, instants, description, others);
  }

  /** A phrase such as "by time". */
  @Override
  public String toString() {
    return description;
  }
}
