package dev.beforehand.faults.exec;

import dev.beforehand.histories.InputException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** The neighbours that Maelstrom suggests to each node. Any node may still write to any other. */
public enum Topology {
  /** A square, filled by rows. */
  GRID,
  LINE,
  /** A full mesh. */
  TOTAL,
  TREE2,
  TREE3,
  TREE4;

  /** The topology of this name, in any letter case. As in Maelstrom, {@code tree} is binary. */
  public static Topology named(String name) {
    String plain = name.strip().equalsIgnoreCase("tree") ? "tree2" : name.strip();
    return Arrays.stream(values())
        .filter(topology -> topology.name().equalsIgnoreCase(plain))
        .findFirst()
        .orElseThrow(() -> InputException.unknown("topology", name, List.of(values())));
  }

  /** The ids of each node's neighbours, by its id. */
  Map<String, List<String>> neighbours(int nodes) {
    Map<String, List<String>> all = new LinkedHashMap<>();
    for (int i = 0; i < nodes; i++) {
      int node = i;
      all.put(
          ExecNode.name(node),
          IntStream.range(0, nodes)
              .filter(
                  other ->
                      other != node && links(Math.min(node, other), Math.max(node, other), nodes))
              .mapToObj(ExecNode::name)
              .toList());
    }
    return all;
  }

  private boolean links(int low, int high, int nodes) {
    int side = (int) Math.ceil(Math.sqrt(nodes));
    return switch (this) {
      case GRID -> high == low + side || (high == low + 1 && high % side != 0);
      case LINE -> high == low + 1;
      case TOTAL -> true;
      case TREE2 -> (high - 1) / 2 == low;
      case TREE3 -> (high - 1) / 3 == low;
      case TREE4 -> (high - 1) / 4 == low;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
