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
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.PlainValues;
import java.io.IOException;
import java.io.InputStream;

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
  private long line;
  private long recordOffset;
  private boolean inRecord;

  private JsonLogReader(String file, HistoryBuilder history) {
    this.file = file;
    this.interpreter = new JsonRecordInterpreter(file, history);
  }

  /** Adds the records of one log to a history. Errors call the log {@code file}. */
  public static void read(InputStream in, String file, HistoryBuilder history) throws IOException {
    new JsonLogReader(file, history).readAll(new LastLineTracker(in));
  }

  private void readAll(LastLineTracker in) throws IOException {
    try (JsonParser parser = JSON.createParser(in)) {
      try {
        readRecords(parser);
      } catch (InputException e) {
        throw e.at(file, line);
      } catch (StreamConstraintsException e) {
        throw new InputException(file, lineOfError(parser), pastLimit(e));
      } catch (JsonProcessingException e) {
        if (!interpreter.lacksEnd() || !isTorn(in, parser, e)) {
          throw new InputException(file, lineOfError(parser), "broken JSON: " + withoutSource(e));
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
    BatchPipeline<JsonRecord> pipeline = new BatchPipeline<>(interpreter::add);
    JsonValueReader values = new JsonValueReader(parser);
    try {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        JsonLocation start = parser.currentTokenLocation();
        line = start.getLineNr();
        recordOffset = start.getByteOffset();
        if (token == JsonToken.START_OBJECT) {
          inRecord = true;
          pipeline.add(new JsonRecord(parser, values, line));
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

  /** Whether the token opens or closes an array that holds the records. */
  private static boolean isOuterBracket(JsonToken token, JsonParser parser) {
    return token == JsonToken.END_ARRAY
        || (token == JsonToken.START_ARRAY && parser.getParsingContext().getNestingDepth() == 1);
  }

  /** An unclosed record is only noticed on the next line, but is reported on its own. */
  private long lineOfError(JsonParser parser) {
    return inRecord ? line : parser.currentLocation().getLineNr();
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
