package dev.beforehand.faults;

import dev.beforehand.histories.InputException;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds of fault that a plan can hold. */
public enum FaultKind {
  DELAY("Large random delays and spikes; each link stays FIFO"),
  PAUSE("A process takes no step for a while"),
  PARTITION(
      "Links or groups are cut off for a while; their messages wait, or with loss may vanish"),
  SKEW("Physical clocks are offset, drift and jump; timers drift with them"),
  REORDER("Messages overtake each other on a link"),
  LOSS("Messages vanish"),
  DUPLICATE("A second copy arrives, at any later time"),
  CRASH("A process stops for good, and its last messages may be lost"),
  RESTART("A process crashes and returns with only its durable state"),
  BANDWIDTH("A link carries only so many bytes a second (real networks only)"),
  RESET("Connections are reset (real networks only)");

  private final String lowerCase = name().toLowerCase(Locale.ROOT);

  /** The name for no fault at all: reliable FIFO links with small random delays. */
  public static final String NONE = "none";

  /** The name for every fault that the runtime has and the system claims to survive. */
  public static final String ALL = "all";

  private final String description;

  FaultKind(String description) {
    this.description = description;
  }

  /**
   * The kinds of these names, in any letter case; {@code none} adds nothing.
   *
   * @throws InputException if a name is unknown
   */
  public static Set<FaultKind> parse(Collection<String> names) {
    Set<FaultKind> kinds = EnumSet.noneOf(FaultKind.class);
    for (String name : names) {
      try {
        if (!name.strip().equalsIgnoreCase(NONE)) {
          kinds.add(valueOf(name.strip().toUpperCase(Locale.ROOT)));
        }
      } catch (IllegalArgumentException e) {
        throw InputException.unknown(
            "fault", name, Stream.concat(Stream.of(NONE), Stream.of(values())).toList());
      }
    }
    return kinds;
  }

  /** Like {@link #parse(Collection)}, where the name {@code all} stands for these kinds. */
  public static Set<FaultKind> parse(Collection<String> names, Set<FaultKind> all) {
    Set<FaultKind> kinds = parse(names.stream().filter(name -> !isAll(name)).toList());
    if (names.stream().anyMatch(FaultKind::isAll)) {
      kinds.addAll(all);
    }
    return kinds;
  }

  public static boolean isAll(String name) {
    return name.strip().equalsIgnoreCase(ALL);
  }

  /** The names of these kinds, joined by commas, or {@code none}. */
  public static String label(Collection<FaultKind> kinds) {
    return kinds.isEmpty()
        ? NONE
        : kinds.stream().sorted().map(FaultKind::toString).collect(Collectors.joining(","));
  }

  /** The kinds that the simulator carries out. */
  public static Set<FaultKind> simulated() {
    return EnumSet.range(DELAY, RESTART);
  }

  public String description() {
    return description;
  }

  @Override
  public String toString() {
    return lowerCase;
  }
}
