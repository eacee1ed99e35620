package dev.beforehand.histories;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.beforehand.histories.json.JsonValueReader;
import dev.beforehand.histories.util.PlainValues;
import java.io.IOException;

/** Stamps as text, for an application to send or store. The form is that of the history format. */
public final class Stamps {
  private static final JsonFactory JSON = new JsonFactory();

  private Stamps() {}

  /** The stamp as compact JSON. */
  public static String format(Stamp stamp) {
    return PlainValues.json(stamp);
  }

  /**
   * The stamp that {@link #format} wrote.
   *
   * @throws InputException if the text is anything else
   */
  public static Stamp parse(String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      Stamp stamp = parser.nextToken() == null ? null : new JsonValueReader(parser).stamp();
      if (stamp == null || parser.nextToken() != null) {
        throw noStamp(text);
      }
      return stamp;
    } catch (IOException | JsonValueReader.MalformedRecordException e) {
      throw noStamp(text);
    }
  }

  private static InputException noStamp(String text) {
    return new InputException("'" + text + "' is not a stamp such as 7, [7,0] or {\"a\":7}");
  }
}
