package dev.beforehand.histories.traces;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.json.JsonLogReader;
import dev.beforehand.histories.logs.LogNumbers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Collects the spans of one or more files: OTLP's JSON, the JSON of Jaeger's query service and its
 * pages, and version 2 of Zipkin's. Each may be one document, an array of them, or one a line.
 */
public final class TraceReader {
  /** The field of a span's event with the later start of a span that may be its parent. */
  public static final String LATER_PARENT = "possibleParentStart";

  // What holds the spans of OTLP, also in the answers of Jaeger's version 3 and of Grafana Tempo.
  private static final List<String> OF_OTLP = List.of("resourcespans", "batches");
  // The Collector may write these to the same file.
  private static final List<String> OTHER_SIGNALS = List.of("resourcemetrics", "resourcelogs");
  private static final List<String> WRAPPERS = List.of("data", "result", "trace");
  private static final Pattern HEX = Pattern.compile("\\p{XDigit}+");
  private static final int LOW_64_BITS = 16;

  private final List<Span> spans = new ArrayList<>();
  private final LogNumbers micros = new LogNumbers(TimeUnit.MICROSECONDS);
  private final LogNumbers nanos = new LogNumbers(TimeUnit.NANOSECONDS);
  private String file = "";
  private long line;

  /** Whether JSON that starts with these bytes is a trace, going by its first object's fields. */
  public static boolean recognizes(byte[] start) {
    Set<String> outer = new HashSet<>();
    Set<String> inner = new HashSet<>();
    try (JsonParser parser = JsonLogReader.parser(new ByteArrayInputStream(start))) {
      int depth = 0;
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.FIELD_NAME) {
          (depth == 1 ? outer : inner).add(TraceNode.name(parser.currentName()));
        } else if (token == JsonToken.START_OBJECT) {
          depth++;
        } else if (token == JsonToken.END_OBJECT && --depth == 0) {
          break;
        }
      }
    } catch (IOException e) {
      // The start may end anywhere, and a broken file is for its reader to report.
    }
    boolean holdsSpans =
        outer.stream()
            .anyMatch(
                name -> name.equals("spans") || OF_OTLP.contains(name) || WRAPPERS.contains(name));
    return !outer.contains("beforehand")
        && !outer.contains("type")
        && (outer.contains("resourcespans")
            || (holdsSpans
                && inner.contains("spanid")
                && (outer.contains("spans") || inner.contains("spans")))
            || (outer.containsAll(List.of("traceid", "id")) && !outer.contains("message")));
  }

  /** Adds the spans of one file. Errors call it {@code file}. */
  public void read(InputStream in, String file) throws IOException {
    this.file = file;
    try (JsonParser parser = JsonLogReader.parser(in)) {
      try {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
          line = parser.currentTokenLocation().getLineNr();
          if (token == JsonToken.START_OBJECT) {
            document(TraceNode.read(parser));
          } else if (token.isScalarValue()) {
            throw new InputException("a trace is made of JSON objects");
          }
        }
      } catch (InputException e) {
        throw e.at(file, line);
      } catch (JsonProcessingException e) {
        throw new InputException(
            file, parser.currentLocation().getLineNr(), JsonLogReader.problem(e));
      }
    }
  }

  /** The history of all the spans so far. */
  public History history() {
    return new SpanTree(spans).history();
  }

  private void document(TraceNode node) {
    line = node.line();
    if (OF_OTLP.stream().anyMatch(node::has)) {
      OF_OTLP.forEach(field -> node.objects(field).forEach(this::otlp));
    } else if (node.has("spans")) {
      node.objects("spans").forEach(span -> jaeger(span, node.object("processes")));
    } else if (WRAPPERS.stream().anyMatch(node::has)) {
      WRAPPERS.forEach(field -> node.objects(field).forEach(this::document));
    } else if (!node.fields().isEmpty() && OTHER_SIGNALS.stream().noneMatch(node::has)) {
      zipkin(node);
    }
  }

  private void otlp(TraceNode ofResource) {
    String service =
        ofResource
            .object("resource")
            .attribute("attributes", "service.name")
            .object("value")
            .text("stringvalue");
    // The second is the field's name before version 0.15 of the protocol.
    for (String scopes : List.of("scopespans", "instrumentationlibraryspans")) {
      for (TraceNode scope : ofResource.objects(scopes)) {
        for (TraceNode span : scope.objects("spans")) {
          line = span.line();
          Long start = time(nanos, span, "startTimeUnixNano");
          Long end = time(nanos, span, "endTimeUnixNano");
          spans.add(
              new Span(
                  requiredId(span, "traceId"),
                  requiredId(span, "spanId"),
                  parent(span, "parentspanid"),
                  service,
                  span.text("name"),
                  "",
                  false,
                  start,
                  start == null || end == null ? null : end - start,
                  file,
                  line));
        }
      }
    }
  }

  private void jaeger(TraceNode span, TraceNode processes) {
    line = span.line();
    String trace = requiredId(span, "traceID");
    List<TraceNode> references =
        span.objects("references").stream()
            .filter(other -> !other.has("traceid") || id(other.text("traceid")).equals(trace))
            .toList();
    // What a span follows from counts only if it is no child, as exporters write links that way
    // too.
    List<TraceNode> asChild =
        references.stream()
            .filter(other -> !other.text("reftype").equalsIgnoreCase("FOLLOWS_FROM"))
            .toList();
    List<String> parents =
        (asChild.isEmpty() ? references : asChild)
            .stream().flatMap(other -> parent(other, "spanid").stream()).distinct().toList();
    TraceNode process =
        span.has("process")
            ? span.object("process")
            : processes.object(TraceNode.name(span.text("processid")));
    spans.add(
        new Span(
            trace,
            requiredId(span, "spanID"),
            parents.isEmpty() ? parent(span, "parentspanid") : parents,
            process.text("servicename"),
            span.text("operationname"),
            span.attribute("tags", "span.kind").text("value").toLowerCase(Locale.ROOT),
            false,
            time(micros, span, "startTime"),
            time(micros, span, "duration"),
            file,
            line));
  }

  private void zipkin(TraceNode span) {
    String trace = requiredId(span, "traceId");
    spans.add(
        new Span(
            // Services of one trace may report its id in 64 or in 128 bits.
            id(trace.substring(Math.max(0, trace.length() - LOW_64_BITS))),
            requiredId(span, "id"),
            parent(span, "parentid"),
            span.object("localendpoint").text("servicename"),
            span.text("name"),
            span.text("kind").toLowerCase(Locale.ROOT),
            Boolean.parseBoolean(span.text("shared")),
            time(micros, span, "timestamp"),
            time(micros, span, "duration"),
            file,
            line));
  }

  /** In all three formats, 0 stands for a time that was not recorded. */
  private static @Nullable Long time(LogNumbers unit, TraceNode span, String field) {
    String text = span.text(TraceNode.name(field));
    Long whole = LogNumbers.whole(text);
    long time = text.isEmpty() ? 0 : unit.time(field, whole != null ? whole : text);
    return time == 0 ? null : time;
  }

  private static List<String> parent(TraceNode node, String field) {
    String id = id(node.text(field));
    return id.isEmpty() ? List.of() : List.of(id);
  }

  private static String requiredId(TraceNode span, String field) {
    String id = id(span.text(TraceNode.name(field)));
    if (id.isEmpty()) {
      throw new InputException("this span has no \"" + field + "\"");
    }
    return id;
  }

  /** An id in hexadecimal is the same in either letter case and with leading zeros. 0 is none. */
  private static String id(String text) {
    if (!HEX.matcher(text).matches()) {
      return text;
    }
    int start = 0;
    while (start < text.length() && text.charAt(start) == '0') {
      start++;
    }
    return text.substring(start).toLowerCase(Locale.ROOT);
  }
}
