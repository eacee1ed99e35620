package dev.beforehand.checker;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.json.JsonHistoryWriter;
import dev.beforehand.histories.traces.TraceReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clock condition on the traces of OpenTelemetry, Jaeger and Zipkin. */
class TraceTest {
  /** A parent of 0 is none. */
  private record Span(int id, int parent, String service, int micros) {
    String zipkin() {
      return "{'traceId':'00000000000000aB','id':'%x','parentId':'%016X','timestamp':%d,'localEndpoint':{'serviceName':'%s'}}"
          .formatted(id, parent, micros, service);
    }

    String otlp() {
      return "{'resourceSpans':[{'scopeSpans':[{'spans':[{'traceId':'ab','spanId':'%x','parentSpanId':'%s','startTimeUnixNano':'%d000'}]}],'resource':{'attributes':[{'key':'service.name','value':{'stringValue':'%s'}}]}}]}"
          .formatted(id, parent == 0 ? "" : Integer.toHexString(parent), micros, service);
    }

    String jaeger() {
      String link = "{'refType':'FOLLOWS_FROM','traceID':'cd','spanID':'1'}";
      return "{'traceID':'ab','spanID':'%x','references':[%s,{'refType':'CHILD_OF','traceID':'ab','spanID':'%x'}],'startTime':%d,'processID':'P_%s'}"
          .formatted(id, link, parent, micros, service);
    }
  }

  private static History read(String json) throws IOException {
    byte[] bytes = json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    assertThat(TraceReader.recognizes(bytes)).isTrue();
    TraceReader reader = new TraceReader();
    reader.read(new ByteArrayInputStream(bytes), "trace.json");
    return reader.history();
  }

  private static Finding check(History history) {
    return Checker.check(history).findings().get("clock-condition");
  }

  @Property(seed = "1978", tries = 100)
  void eachFormatAgreesWithALookAtEachPair(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    List<Span> spans = new ArrayList<>();
    for (int id = 1, count = 1 + random.nextInt(12); id <= count; id++) {
      int parent = random.nextInt(8) == 0 ? 99 : random.nextInt(id);
      spans.add(new Span(id, parent, "s" + random.nextInt(2), id + random.nextInt(6)));
    }
    List<Integer> leads = new ArrayList<>();
    for (Span child : spans) {
      spans.stream()
          .filter(parent -> parent.id == child.parent)
          .forEach(parent -> leads.add(parent.micros - child.micros));
    }
    long early = leads.stream().filter(lead -> lead > 0).count();
    spans.add(spans.get(random.nextInt(spans.size())));
    Collections.shuffle(spans, random);

    String processes = "{'P_s0':{'serviceName':'s0'},'P_s1':{'serviceName':'s1'}}";
    for (String json :
        List.of(
            spans.stream().map(Span::zipkin).collect(joining(",", "[[", "]]")),
            spans.stream().map(Span::otlp).collect(joining("\n")),
            spans.stream()
                .map(Span::jaeger)
                .collect(
                    joining(",", "{'data':[{'spans':[", "],'processes':" + processes + "}]}")))) {
      Finding finding = check(read(json));
      assertThat(finding.verdict())
          .as(json)
          .isEqualTo(
              early > 0 ? Verdict.VIOLATED : leads.isEmpty() ? Verdict.UNKNOWN : Verdict.HOLDS);
      assertThat(finding.count()).isEqualTo(early);
      if (early > 0) {
        assertThat(finding.summary())
            .matches("s\\d's span .* at least " + Collections.max(leads) + " us.*");
      }
      assertThat(check(JsonReader.parse(JsonHistoryWriter.toString(read(json)))))
          .isEqualTo(finding);
    }
  }

  @Test
  void metricsAndLogsAmongTheSpansArePassedOver() throws IOException {
    String others = "\n{'resourceMetrics':[]}\n{'resourceLogs':[]}\n";
    String file = new Span(1, 0, "a", 5).otlp() + others + new Span(2, 1, "b", 4).otlp();

    assertThat(check(read(file)).verdict()).isEqualTo(Verdict.VIOLATED);
  }

  @Test
  void aSharedSpanIsItsClientsChildAndTheParentOfItsServicesSpans() throws IOException {
    String trace =
        """
        [{'traceId':'1','id':'a','kind':'CLIENT','timestamp':100,'localEndpoint':{'serviceName':'shop'}},
         {'traceId':'1','id':'a','shared':true,'timestamp':%d,'localEndpoint':{'serviceName':'bank'}},
         {'traceId':'1','id':'b','parentId':'a','timestamp':%d,'localEndpoint':{'serviceName':'bank'}}]
        """;
    assertThat(check(read(trace.formatted(100, 100))).verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(check(read(trace.formatted(120, 110))).summary()).contains("bank's own clocks");
    Finding skewed = check(read(trace.formatted(60, 70)));
    assertThat(skewed.count()).isEqualTo(1);
    assertThat(skewed.summary()).endsWith("bank's clock is at least 40 us behind shop's");
  }

  @Test
  void aSpanWithoutAStartPassesItsParentOn() throws IOException {
    String trace =
        """
        [{'traceId':'1','id':'a','timestamp':100},{'traceId':'1','id':'b','parentId':'a'},
         {'traceId':'%s','id':'c','parentId':'b','timestamp':90}]
        """;
    assertThat(check(read(trace.formatted("1"))).verdict()).isEqualTo(Verdict.VIOLATED);
    assertThat(check(read(trace.formatted("2"))).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource({"HOLDS, 120", "UNKNOWN, 110", "VIOLATED, 90"})
  void aChildWithoutAnEndpointMayBeOfEitherHalf(Verdict expected, int start) throws IOException {
    String trace =
        """
        [{'traceId':'1','id':'a','kind':'CLIENT','timestamp':100,'localEndpoint':{'serviceName':'shop'}},
         {'traceId':'1','id':'a','shared':true,'timestamp':120,'localEndpoint':{'serviceName':'bank'}},
         {'traceId':'1','id':'b','parentId':'a','timestamp':%d}]
        """;
    History history = read(trace.formatted(start));
    assertThat(check(history).verdict()).isEqualTo(expected);
    assertThat(check(JsonReader.parse(JsonHistoryWriter.toString(history))).verdict())
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "VIOLATED, CHILD_OF, CHILD_OF, 110",
    "HOLDS, CHILD_OF, CHILD_OF, 120",
    "VIOLATED, FOLLOWS_FROM, FOLLOWS_FROM, 110",
    "HOLDS, CHILD_OF, FOLLOWS_FROM, 110"
  })
  void aSpanStartsAfterEachOfItsParents(Verdict expected, String first, String second, int start)
      throws IOException {
    String trace =
        """
        {'spans':[{'traceID':'1','spanID':'c','startTime':%d,
            'references':[{'refType':'%s','spanID':'a'},{'refType':'%s','spanID':'b'}]},
          {'traceID':'1','spanID':'a','startTime':100},{'traceID':'1','spanID':'b','startTime':120}]}
        """;
    assertThat(check(read(trace.formatted(start, first, second))).verdict()).isEqualTo(expected);
  }

  @Test
  void badInputIsNamedByItsLine() {
    String first = "[{'traceId':'1','id':'a','parentId':'b','timestamp':1},\n";
    assertThatThrownBy(() -> read(first + "{'traceId':'1','id':'b','parentId':'a'}]"))
        .hasMessage("trace.json:1: span a is its own ancestor");
    assertThatThrownBy(() -> read(first + "{'traceId':'1'}]"))
        .hasMessage("trace.json:2: this span has no \"id\"");
    assertThatThrownBy(() -> read(first + "{'traceId':'1','id':'b','timestamp':'soon'}]"))
        .hasMessageStartingWith("trace.json:2: \"timestamp\" must be");
    assertThatThrownBy(() -> read(first + "{'traceId'"))
        .hasMessageStartingWith("trace.json:2: broken");
  }
}
