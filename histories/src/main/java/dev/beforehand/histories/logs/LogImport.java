package dev.beforehand.histories.logs;

import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.Stamp;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the logs of one history share while they are read: the mapping, and each process's open
 * calls. Most logs have only "acquired" and "released", so this adds the calls that those imply.
 */
public final class LogImport {
  /** One process's calls of one operation. */
  private static final class Calls {
    long open;
    boolean logged;
  }

  public final HistoryBuilder history;

  /** For the records that are read without a mapping. */
  public final LogNumbers numbers = new LogNumbers(null);

  private final FieldMapping given;
  private final Function<Object, Stamp> stamps;
  private final Map<FieldMapping, RecordMapper> mappers = new LinkedHashMap<>();
  private final Map<String, Calls> acquires = new HashMap<>();
  private final Map<String, Calls> releases = new HashMap<>();

  /** Reads into this history by the user's mapping. The function reads a value as a stamp. */
  public LogImport(HistoryBuilder history, FieldMapping given, Function<Object, Stamp> stamps) {
    this.history = history;
    this.given = given;
    this.stamps = stamps;
  }

  /** The mapper for a log whose header has this mapping, or null if nothing is mapped. */
  public @Nullable RecordMapper mapper(FieldMapping ofHeader) {
    return given.equals(FieldMapping.NONE) && ofHeader.equals(FieldMapping.NONE)
        ? null
        : anyMapper(ofHeader.overriddenBy(given));
  }

  /** The mapper for a log of plain text. */
  RecordMapper textMapper() {
    return anyMapper(given);
  }

  private RecordMapper anyMapper(FieldMapping mapping) {
    return mappers.computeIfAbsent(mapping, any -> new RecordMapper(mapping, stamps));
  }

  /**
   * Adds an event, after its call if it completes an acquire or release that has none.
   *
   * @param mapped whether a mapping made it. If not, a process that logs one call must log all
   */
  public void add(Event event, boolean mapped, String file, long line) {
    Map<String, Calls> ofOperation =
        !event.type().isOperation()
            ? null
            : Event.ACQUIRE.equalsIgnoreCase(event.f())
                ? acquires
                : Event.RELEASE.equalsIgnoreCase(event.f()) ? releases : null;
    if (ofOperation != null) {
      Calls calls = ofOperation.computeIfAbsent(event.process(), process -> new Calls());
      if (event.type() == EventType.INVOKE) {
        calls.open++;
        calls.logged = true;
      } else if (calls.open > 0) {
        calls.open--;
      } else if (event.type() != EventType.INFO && (mapped || !calls.logged)) {
        history.add(
            event.implies(event.process(), EventType.INVOKE).f(event.f()).key(event.key()).build(),
            file,
            line);
      }
    } else if (event.type().isCrashOrRestart()) {
      acquires.remove(event.process());
      releases.remove(event.process());
    }
    history.add(event, file, line);
  }

  /**
   * Ends the reading of the logs, which errors call {@code files}.
   *
   * @throws dev.beforehand.histories.InputException if a mapping does not fit them
   */
  public void finish(String files) {
    numbers.describeTimes(history);
    mappers.forEach(
        (mapping, mapper) -> {
          mapper.numbers().describeTimes(history);
          mapper.requireFit(files);
          HistoryOrigin.noteMapping(history, mapping);
        });
  }
}
