package dev.beforehand.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.CallEvent;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Monitor;
import dev.beforehand.checker.MonitorState;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.jepsen.EdnReader;
import dev.beforehand.histories.util.Durations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.statistics.Statistics;

/** A history that a test writes call by call, with a millisecond from each event to the next. */
public final class ScriptedCalls {

  /** A call, with the places of its two events. */
  public record Made(
      String process,
      String f,
      Object value,
      EventType outcome,
      boolean isFinal,
      int began,
      int ended) {

    public boolean isOk(String name) {
      return f.equals(name) && outcome == EventType.OK;
    }

    public List<?> list() {
      return (List<?>) value;
    }
  }

  public final List<Made> calls = new ArrayList<>();
  public final HistoryBuilder builder = History.builder();
  private final Map<String, Made> open = new HashMap<>();
  private final List<CallEvent> events = new ArrayList<>();
  private long time;
  private History history;

  /**
   * The calls of a text such as "a add 1; b add 2 info; b read [1]; silence; a final [1 2]", one
   * after another.
   */
  public static ScriptedCalls of(String text) {
    ScriptedCalls script = new ScriptedCalls();
    for (String step : text.split("; ", -1)) {
      Matcher call = Pattern.compile("(\\w+) (\\w+) (.*?)(?: (fail|info))?").matcher(step);
      if (call.matches()) {
        EventType outcome =
            EventType.named(Objects.requireNonNullElse(call.group(4), "ok")).orElseThrow();
        script.call(call.group(1), call.group(2), EdnReader.value(call.group(3)), outcome);
      } else {
        assertThat(step).isEqualTo("silence");
        script.time += 10 * Durations.SECOND;
      }
    }
    return script;
  }

  /** Makes a whole call. The name "final" stands for a final read. */
  public void call(String process, String f, Object value, EventType outcome) {
    begin(process, f, value, outcome);
    end(process);
  }

  /** Begins a call, once the process's last has ended. A read's value is its result. */
  public void begin(String process, String name, Object value, EventType outcome) {
    end(process);
    boolean isFinal = name.equals("final");
    String f = isFinal ? Event.READ : name;
    open.put(process, new Made(process, f, value, outcome, isFinal, builder.size(), 0));
    Object argument = f.equals(Event.READ) ? null : value;
    Event.Builder invoke = Event.of(process, EventType.INVOKE).f(f).value(argument);
    add(isFinal ? invoke.extra(Event.FINAL, true) : invoke);
    events.add(CallEvent.invoke(process, f, null, argument, isFinal));
  }

  public void end(String process) {
    Made call = open.remove(process);
    if (call != null) {
      calls.add(
          new Made(
              process, call.f, call.value, call.outcome, call.isFinal, call.began, builder.size()));
      add(Event.of(process, call.outcome).f(call.f).value(call.value));
      Object argument = call.f.equals(Event.READ) ? null : call.value;
      events.add(
          CallEvent.invoke(process, call.f, null, argument, call.isFinal)
              .end(call.outcome, call.value));
    }
  }

  public void endAll() {
    new TreeSet<>(open.keySet()).forEach(this::end);
  }

  private void add(Event.Builder event) {
    time += Durations.MILLISECOND;
    builder.add(event.time(time).build());
  }

  /** An outcome that is mostly {@code OK}. */
  public static EventType anyOutcome(Random random) {
    return random.nextInt(4) > 0
        ? EventType.OK
        : random.nextBoolean() ? EventType.INFO : EventType.FAIL;
  }

  public Finding finding(String property) {
    endAll();
    history = history == null ? builder.build() : history;
    return Checker.check(history, property).findings().get(property);
  }

  /** Asserts that both the check of the history and the model checker's fold say as much. */
  public void assertViolated(String property, boolean expected) {
    assertThat(finding(property).verdict() == Verdict.VIOLATED).as("%s", calls).isEqualTo(expected);
    MonitorState<?> state = MonitorState.initial((Monitor<?>) Checker.property(property));
    for (CallEvent event : events) {
      state = state.after(event);
    }
    assertThat(state.violation(true).isPresent()).as("the fold of %s", calls).isEqualTo(expected);
    Statistics.collect(expected);
    Statistics.coverage(
        cases -> {
          cases.check(true).percentage(share -> share > 10);
          cases.check(false).percentage(share -> share > 10);
        });
  }
}
