package dev.beforehand.histories.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.util.PlainValues;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a history as JSON Lines, record by record. Not thread-safe. */
public final class JsonHistoryWriter implements Closeable, Flushable {
  private static final ObjectMapper JSON =
      JsonMapper.builder().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE).build();

  private static final Set<String> EVENT_FIELDS =
      Set.of(
          "process", "type", "message", "f", "to", "key", "value", "token", "lease", "clock",
          "time", "index");

  private final JsonGenerator out;

  /** A writer to the stream, which closing the writer closes. */
  public JsonHistoryWriter(OutputStream stream) throws IOException {
    out = JSON.createGenerator(stream).setRootValueSeparator(null);
    // A record that could not be finished must stay incomplete, and not pass for one with fewer
    // fields.
    out.disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT);
  }

  /** Writes a whole history and leaves the stream open. */
  public static void write(History history, OutputStream stream) throws IOException {
    JsonHistoryWriter writer = new JsonHistoryWriter(stream);
    writer.header(wholeHeader(history));
    int event = 0;
    for (History.PlacedFault placed : history.faults()) {
      while (event < placed.position()) {
        writer.event(history.event(event++));
      }
      writer.fault(placed.fault());
    }
    while (event < history.size()) {
      writer.event(history.event(event++));
    }
    for (History.CausalLink link : history.links()) {
      writer.link(link);
    }
    writer.end(history.ending());
    writer.flush();
  }

  /** The header with all else that decides the history's verdict. */
  private static Header wholeHeader(History history) {
    Map<String, Object> origin = HistoryOrigin.of(history).fields();
    Map<String, @Nullable Object> options = history.options().fields();
    Header header = options.isEmpty() ? history.header() : history.header().with("check", options);
    return origin.isEmpty() ? header : header.with("origin", origin);
  }

  /** The whole history as text. */
  public static String toString(History history) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      write(history, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(UTF_8);
  }

  /** Plain data as one line of JSON, with maps in their own order. */
  public static String line(Map<String, @Nullable Object> fields) {
    try {
      return JSON.writeValueAsString(fields);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void header(Header header) throws IOException {
    out.writeStartObject();
    out.writeNumberField("beforehand", Header.VERSION);
    field("properties", header.properties().isEmpty() ? null : header.properties());
    field("exclusion", header.timed() ? "timed" : null);
    finish(header.about());
  }

  public void event(Event event) throws IOException {
    out.writeStartObject();
    field("process", event.process());
    field("type", event.type().toString());
    field("message", event.message());
    field("f", event.f());
    field("to", event.to().isEmpty() ? null : event.to());
    field("key", event.key());
    field("value", event.value());
    field("token", event.token());
    field("lease", event.lease());
    field("clock", event.clock());
    field("time", event.time());
    field("index", event.index());
    for (Map.Entry<String, @Nullable Object> field : event.extra().entrySet()) {
      // Another format's field for display may have a name that means something here.
      boolean taken = EVENT_FIELDS.contains(field.getKey().toLowerCase(Locale.ROOT));
      out.writeObjectField(
          (taken ? "_" : "") + field.getKey(), PlainValues.plain(field.getValue()));
    }
    finish(Map.of());
  }

  public void fault(AppliedFault fault) throws IOException {
    out.writeStartObject();
    field("fault", fault.kind());
    field("targets", fault.targets());
    field("message", fault.message());
    field("time", fault.time());
    field("until", fault.until());
    field("detail", fault.detail());
    finish(Map.of());
  }

  private void link(History.CausalLink link) throws IOException {
    out.writeStartObject();
    field("link", List.of(link.from(), link.to()));
    finish(Map.of());
  }

  /** Writes the end record. A history that was cut short has none, and stays cut short. */
  public void end(Ending ending) throws IOException {
    if (ending.state() == Ending.State.CUT_SHORT) {
      return;
    }
    out.writeStartObject();
    field("end", true);
    field("settled", ending.state() == Ending.State.SETTLED ? null : false);
    field("time", ending.time());
    field("patience", ending.patience());
    field("error", ending.error());
    finish(Map.of());
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  private void field(String name, @Nullable Object value) throws IOException {
    if (value instanceof String text) {
      out.writeStringField(name, text);
    } else if (value instanceof Long number) {
      out.writeNumberField(name, number);
    } else if (value != null) {
      out.writeObjectField(name, PlainValues.plain(value));
    }
  }

  private void finish(Map<String, @Nullable Object> more) throws IOException {
    for (Map.Entry<String, @Nullable Object> field : more.entrySet()) {
      out.writeObjectField(field.getKey(), PlainValues.plain(field.getValue()));
    }
    out.writeEndObject();
    out.writeRaw('\n');
  }
}
