package dev.beforehand.faults.services.cuts;

import dev.beforehand.faults.locks.Cut;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The exchanges that each call of a client makes when nothing is cut. */
public final class Rehearsal {
  /**
   * How many times to rehearse. The shortest count of a call stands, since pings only add to it.
   */
  public static final int TURNS = 3;

  /** How many exchanges count of a phase that repeats them. */
  private static final int MAX_REPEATING = 6;

  private static final Set<Cut.Damage> OF_IDLE_CONNECTIONS =
      Set.of(Cut.Damage.REQUEST_LOST_FIN, Cut.Damage.REQUEST_LOST_RST, Cut.Damage.REQUEST_HELD);

  private record Moment(Cut.Phase phase, @Nullable String operation) {}

  private final Map<Moment, List<Exchange>> exchanges = new HashMap<>();
  private final Set<String> warmShapes = new HashSet<>();

  private boolean hasIdleCuts;

  /**
   * A rehearsal that also has cuts for a holder that sends nothing. They strike its connections.
   */
  public static Rehearsal withIdleCuts() {
    Rehearsal rehearsal = new Rehearsal();
    rehearsal.hasIdleCuts = true;
    return rehearsal;
  }

  /** Whether this cut has no exchange to wait for. */
  boolean isIdleCut(Cut cut) {
    return isIdle(cut.phase()) && cut.exchange() == 1 && OF_IDLE_CONNECTIONS.contains(cut.damage());
  }

  private boolean isIdle(Cut.Phase phase) {
    return hasIdleCuts && phase == Cut.Phase.HOLD && exchanges(phase, null).isEmpty();
  }

  public void add(Cut.Phase phase, @Nullable String operation, List<Exchange> made) {
    made.stream().filter(Exchange::warm).forEach(exchange -> warmShapes.add(exchange.shape()));
    List<Exchange> kept = repeats(phase) ? made.stream().limit(MAX_REPEATING).toList() : made;
    exchanges.merge(new Moment(phase, operation), kept, (a, b) -> b.size() < a.size() ? b : a);
  }

  /** A waiter that polls, and a holder that renews, repeat exchanges. Only the first is cut. */
  private static boolean repeats(Cut.Phase phase) {
    return phase == Cut.Phase.WAIT || phase == Cut.Phase.HOLD;
  }

  public List<Exchange> exchanges(Cut.Phase phase, @Nullable String operation) {
    return exchanges.getOrDefault(new Moment(phase, operation), List.of());
  }

  /** Whether a connection that had logged in sent a request of this shape. */
  boolean sawWarm(String shape) {
    return warmShapes.contains(shape);
  }

  /**
   * Each exchange of a call, cut in each way.
   *
   * @param ofLoss how a cut that loses bytes may heal
   * @param ofHold how one that holds them back may
   */
  public List<Cut> cuts(
      Cut.Phase phase,
      @Nullable String operation,
      List<Cut.Healing> ofLoss,
      List<Cut.Healing> ofHold) {
    List<Exchange> made = exchanges(phase, operation);
    List<Cut> cuts = new ArrayList<>();
    for (int exchange = 1; exchange <= (isIdle(phase) ? 1 : made.size()); exchange++) {
      if (exchange > 1 && repeats(phase) && made.indexOf(made.get(exchange - 1)) < exchange - 1) {
        continue;
      }
      for (Cut.Damage damage : Cut.Damage.values()) {
        List<Cut.Healing> healings =
            switch (damage) {
              case UNCUT -> List.of();
              case SILENT, KILLED -> List.of(Cut.Healing.FOR_GOOD);
              case REQUEST_HELD, REPLY_HELD -> ofHold;
              default -> ofLoss;
            };
        for (Cut.Healing healing : healings) {
          cuts.add(new Cut(phase, operation, exchange, damage, healing, Cut.Readers.NONE));
        }
      }
    }
    return isIdle(phase) ? cuts.stream().filter(this::isIdleCut).toList() : cuts;
  }

  /** The number of the call's first exchange that names the key, or else of its last. */
  int mainExchange(Cut.Phase phase, @Nullable String operation) {
    List<Exchange> made = exchanges(phase, operation);
    return IntStream.rangeClosed(1, made.size())
        .filter(number -> made.get(number - 1).namesKey())
        .findFirst()
        .orElse(Math.max(1, made.size()));
  }
}
