package dev.beforehand.reports;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.story.Expectation;
import dev.beforehand.reports.story.RunDescription;
import dev.beforehand.reports.story.Story;
import java.util.List;
import java.util.Map;

/** Small histories with one thing wrong in each. */
public final class SampleHistories {
  /** Lamport's mutex: an ACK overtakes a REQUEST, and both processes enter. */
  public static final String REORDER =
      """
      {"process":"P1","type":"invoke","f":"acquire","time":0}
      {"process":"P1","type":"send","message":"m1","f":"REQUEST","to":["P0"],"clock":3,"time":0,"state":"queue [P1@3]"}
      {"process":"P0","type":"invoke","f":"acquire","time":1000000}
      {"process":"P0","type":"send","message":"m2","f":"REQUEST","to":["P1"],"clock":2,"time":1000000,"state":"queue [P0@2]"}
      {"process":"P0","type":"receive","message":"m1","clock":4,"time":2000000}
      {"process":"P0","type":"send","message":"m3","f":"ACK","to":["P1"],"clock":5,"time":2000000}
      {"process":"P0","type":"ok","f":"acquire","time":2000000,"state":"queue [P0@2, P1@3]"}
      {"fault":"reorder","targets":["P0","P1"],"message":"m3","time":3000000,"detail":"P0's ACK overtook its REQUEST"}
      {"process":"P1","type":"receive","message":"m3","clock":6,"time":3000000}
      {"process":"P1","type":"ok","f":"acquire","time":3000000}
      {"end":true,"settled":false}
      """;

  /** The holds are apart in time, but no message keeps them so. */
  public static final String RACE =
      """
      {"process":"P0","type":"send","message":"m1","f":"HELLO","to":["P1"],"time":0}
      {"process":"P1","type":"receive","message":"m1","time":1}
      {"process":"P0","type":"invoke","f":"acquire","time":2}
      {"process":"P0","type":"ok","f":"acquire","time":3}
      {"process":"P0","type":"invoke","f":"release","time":4}
      {"process":"P1","type":"invoke","f":"acquire","time":5}
      {"process":"P1","type":"ok","f":"acquire","time":6}
      """;

  /** A stamp shrinks along a path through a process that has no clock. */
  public static final String RELAY =
      """
      {"process":"P0","type":"send","message":"m1","f":"PING","clock":7}
      {"process":"P1","type":"receive","message":"m1"}
      {"process":"P1","type":"send","message":"m2","f":"PONG"}
      {"process":"P2","type":"receive","message":"m2","clock":2}
      """;

  public static final String CRASH =
      """
      {"fault":"crash","targets":["P0"],"detail":"P0 crashed"}
      {"process":"P0","type":"crash"}
      {"process":"P1","type":"invoke","f":"acquire"}
      {"process":"P1","type":"send","message":"m1","f":"REQUEST","to":["P0"],"clock":1}
      """;

  /** A read sees a value that was overwritten before it began. */
  public static final String STALE_READ =
      """
      {"process":0,"type":"invoke","f":"write","value":1}
      {"process":0,"type":"ok","f":"write","value":1}
      {"process":1,"type":"invoke","f":"write","value":2}
      {"process":1,"type":"ok","f":"write","value":2}
      {"process":2,"type":"invoke","f":"read"}
      {"process":2,"type":"ok","f":"read","value":1}
      """;

  private SampleHistories() {}

  public static RunDescription titled(String title) {
    return new RunDescription(
        title, Map.of(), Expectation.UNSTATED, List.of(), null, Map.of(), null, null, null);
  }

  public static Story story(String history, String property) {
    return story(JsonReader.parse(history), property);
  }

  public static Story story(History history, String property) {
    return new Story(Checker.check(history, property), property, titled("a sample"));
  }

  /** The story of {@link #REORDER}, as a search would tell it. */
  public static Story reorder() {
    Result result = Checker.check(JsonReader.parse(REORDER), "exclusion");
    return new Story(
        result,
        "exclusion",
        new RunDescription(
            "lamport under reorder",
            Map.of("Found by seed", "2"),
            Expectation.NOT_PROMISED,
            List.of("links keep their order"),
            "beforehand replay reorder.json",
            Map.of(),
            null,
            null,
            null));
  }

  /**
   * A client renews its lease once and then stalls past it, while another takes 50 turns. It ends
   * with the stale write, which a {@code fenced} resource refuses.
   */
  public static History stall(boolean fenced) {
    StringBuilder log = new StringBuilder();
    log.append(
        """
        {"process":"P0","type":"invoke","f":"acquire","time":0}
        {"process":"P0","type":"ok","f":"acquire","token":1,"lease":1000000000,"time":100000000}
        {"process":"P0","type":"invoke","f":"read","token":1,"time":110000000}
        {"process":"P0","type":"ok","f":"read","value":0,"time":111000000}
        {"process":"P0","type":"invoke","f":"renew","time":300000000}
        {"process":"P0","type":"ok","f":"renew","lease":1000000000,"time":400000000}
        {"fault":"pause","targets":["P0"],"time":500000000,"until":3000000000,"detail":"P0 stalled"}
        """);
    for (int turn = 0; turn < 50; turn++) {
      log.append(
          """
          {"process":"P1","type":"invoke","f":"acquire","time":%1$d0000000}
          {"process":"P1","type":"ok","f":"acquire","token":%2$d,"lease":1000000000,"time":%1$d1000000}
          {"process":"P1","type":"invoke","f":"write","token":%2$d,"value":%2$d,"time":%1$d2000000}
          {"process":"P1","type":"ok","f":"write","value":%2$d,"time":%1$d3000000}
          {"process":"P1","type":"invoke","f":"release","time":%1$d4000000}
          {"process":"P1","type":"ok","f":"release","time":%1$d5000000}
          """
              .formatted(150 + turn, 2 + turn));
    }
    log.append(
        """
        {"process":"P0","type":"invoke","f":"write","token":1,"value":1,"time":3000000000}
        {"process":"P0",%s,"f":"write","time":3001000000}
        {"process":"P0","type":"invoke","f":"release","time":3002000000}
        """
            .formatted(fenced ? "\"type\":\"fail\",\"error\":\"stale token\"" : "\"type\":\"ok\""));
    return JsonReader.parse(log.toString());
  }

  /** Eight processes pass a lock round, but every so many turns one does not wait for it. */
  public static History ring(int turns, int every) {
    HistoryBuilder history = History.builder();
    long time = 0;
    for (int turn = 0; turn < turns; turn++) {
      String name = "P" + turn % 8;
      boolean waits = turn > 0 && (turn + every / 2) % every != 0;
      for (Event.Builder event :
          List.of(
              Event.of(name, EventType.INVOKE).f("acquire"),
              waits
                  ? Event.of(name, EventType.RECEIVE).message("m" + (turn - 1))
                  : Event.of(name, EventType.LOCAL).f("timeout"),
              Event.of(name, EventType.OK).f("acquire"),
              Event.of(name, EventType.INVOKE).f("release"),
              Event.of(name, EventType.OK).f("release"),
              Event.of(name, EventType.SEND).f("TOKEN").message("m" + turn))) {
        time += Durations.MILLISECOND;
        history.add(event.time(time).build());
      }
    }
    return history.build();
  }
}
