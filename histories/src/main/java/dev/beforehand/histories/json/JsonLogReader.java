package dev.beforehand.histories.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.logs.LogImport;
import dev.beforehand.histories.logs.LogRecord;
import dev.beforehand.histories.logs.RecordMapper;
import dev.beforehand.histories.util.PlainValues;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses one JSON log, in lines or as one array, and reports errors by file and line. It streams:
 * no more than one record is held as text, and one core parses while another stores. A last line
 * that a killed writer left incomplete is not an error; the history is then cut short.
 */
public final class JsonLogReader {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNestingDepth(PlainValues.MAX_NESTING).build())
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .build();

  private final String file;
  private final JsonRecordInterpreter interpreter;
  private final LogImport logs;
  private @Nullable RecordMapper mapper;
  private long line;
  private long recordOffset;
  private boolean inRecord;

  private JsonLogReader(String file, LogImport logs) {
    this.file = file;
    this.logs = logs;
    this.interpreter = new JsonRecordInterpreter(file, logs);
    this.mapper = logs.mapper(FieldMapping.NONE);
  }

  /** Adds the records of one log to a history. Errors call the log {@code file}. */
  public static void read(InputStream in, String file, HistoryBuilder history) throws IOException {
    LogImport logs = new LogImport(history, FieldMapping.NONE, JsonValueReader::stampOf);
    read(in, file, logs);
    logs.finish(file);
  }

  /** Likewise for one of several logs, which the caller then finishes. */
  public static void read(InputStream in, String file, LogImport logs) throws IOException {
    JsonLogReader reader = new JsonLogReader(file, logs);
    if (reader.mapper != null && reader.mapper.selectsLines()) {
      PlainLineFilter filter = new PlainLineFilter(in);
      reader.readAll(new LastLineTracker(filter));
      logs.history.passOver(filter.linesBlanked());
    } else {
      reader.readAll(new LastLineTracker(in));
    }
  }

  /** A parser with the limits of a log. Closing it leaves the stream open. */
  public static JsonParser parser(InputStream in) throws IOException {
    return JSON.createParser(in);
  }

  /** The whole records in the first bytes of a log, up to any error. */
  public static List<Map<String, @Nullable Object>> firstRecords(byte[] start) {
    List<Map<String, @Nullable Object>> records = new ArrayList<>();
    try (JsonParser parser = parser(new PlainLineFilter(new ByteArrayInputStream(start)))) {
      JsonValueReader values = new JsonValueReader(parser);
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_OBJECT) {
          records.add(values.map());
        }
      }
    } catch (IOException e) {
      // The bytes may end anywhere.
    }
    return records;
  }

  private void readAll(LastLineTracker in) throws IOException {
    try (JsonParser parser = JSON.createParser(in)) {
      try {
        readRecords(parser);
      } catch (InputException e) {
        throw e.at(file, line);
      } catch (StreamConstraintsException e) {
        throw new InputException(file, lineOfError(parser), problem(e));
      } catch (JsonProcessingException e) {
        if (!interpreter.lacksEnd() || !isTorn(in, parser, e)) {
          throw new InputException(file, lineOfError(parser), problem(e));
        }
        interpreter.dropTornRecord();
      }
    }
    interpreter.finish();
  }

  /** Whether the error is in an incomplete last line, as a killed writer leaves, and no typo. */
  private boolean isTorn(LastLineTracker in, JsonParser parser, JsonProcessingException e)
      throws IOException {
    // Jackson may have read one byte past the error.
    long offset = inRecord ? recordOffset : parser.currentLocation().getByteOffset() - 1;
    return in.isOnLastLine(offset)
        && (!inRecord || e instanceof JsonEOFException || !in.endsInBrace());
  }

  private void readRecords(JsonParser parser) throws IOException {
    BatchPipeline<Runnable> pipeline = new BatchPipeline<>(Runnable::run);
    JsonValueReader values = new JsonValueReader(parser);
    try {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        JsonLocation start = parser.currentTokenLocation();
        line = start.getLineNr();
        recordOffset = start.getByteOffset();
        if (token == JsonToken.START_OBJECT) {
          inRecord = true;
          pipeline.add(readRecord(parser, values));
          inRecord = false;
        } else if (!isOuterBracket(token, parser)) {
          throw new InputException("each record must be a JSON object");
        }
      }
    } finally {
      // Also after a broken line: the records before it count, and an error in them comes first.
      pipeline.finish();
    }
  }

  /** Reads the object that the parser has just entered, and returns what stores it. */
  private Runnable readRecord(JsonParser parser, JsonValueReader values) throws IOException {
    RecordMapper current = mapper;
    JsonRecord record;
    if (current == null) {
      record = new JsonRecord(parser, values, logs.numbers, line);
    } else {
      LogRecord fields = current.newRecord();
      values.readInto(fields, current.root(), fields::keep);
      long start = line;
      if (!(fields.other("beforehand") instanceof Number)) {
        return () -> interpreter.add(fields, current, start);
      }
      record = JsonRecord.of(current.fields(fields), logs.numbers, line);
    }
    if (!record.isEvent() && record.has("beforehand")) {
      mapper = logs.mapper(record.mapping());
    }
    return () -> interpreter.add(record);
  }

  /** Whether the token opens or closes an array that holds the records. */
  private static boolean isOuterBracket(JsonToken token, JsonParser parser) {
    return token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && parser.getParsingContext().getNestingDepth() == 1);
  }

  /** An unclosed record is only noticed on the next line, but is reported on its own. */
  private long lineOfError(JsonParser parser) {
    return inRecord ? line : parser.currentLocation().getLineNr();
  }

  /** What is wrong with the JSON, without the parser's own details. */
  public static String problem(JsonProcessingException e) {
    return e instanceof StreamConstraintsException limit
        ? pastLimit(limit)
        : "broken JSON: " + withoutSource(e);
  }

  private static String pastLimit(StreamConstraintsException e) {
    String message = e.getOriginalMessage();
    return message.contains("nesting")
        ? "the record nests deeper than the limit of " + PlainValues.MAX_NESTING + " levels"
        : message.replaceAll(", from `.*`", "");
  }

  private static String withoutSource(JsonProcessingException e) {
    return e.getOriginalMessage()
        .replaceAll(
            "(?s)( \\((start marker|for \\w+ starting) at |: enable `|: maybe a \\(non-standard).*",
            "");
  }
}
