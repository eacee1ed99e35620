package dev.beforehand.histories;

import dev.beforehand.histories.json.JsonValueReader;
import dev.beforehand.histories.util.PlainValues;
import java.util.NoSuchElementException;

/** Stamps as text, for an application to send or store. The form is that of the history format. */
public final class Stamps {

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
    try {
      return JsonValueReader.parseStamp(text).orElseThrow();
    } catch (InputException | NoSuchElementException e) {
      throw new InputException("'" + text + "' is not a stamp such as 7, [7,0] or {\"a\":7}");
    }
  }
}
