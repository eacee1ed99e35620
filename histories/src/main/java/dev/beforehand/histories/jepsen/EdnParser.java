package dev.beforehand.histories.jepsen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.PlainValues;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads EDN as Clojure prints it, which is more than the standard allows: ratios, hexadecimal
 * numbers, {@code ##NaN} and {@code #object[...]} all occur in the errors of real histories.
 * Keywords and symbols become strings, lists and vectors become lists, and tags are dropped.
 */
final class EdnParser {
  static final int END = -1;

  private static final int MAX_TOKEN_BYTES = 20_000_000;
  private static final int MAX_SHARED_BYTES = 24;
  private static final int MAX_NUMBER_LENGTH = 1000;
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d+N?");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?\\d+(\\.\\d*)?([eE][+-]?\\d{1,3})?M?");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|.)", Pattern.DOTALL);
  private static final boolean[] ENDS_TOKEN = new boolean[256];

  static {
    Arrays.fill(ENDS_TOKEN, 0, ' ' + 1, true);
    ",;\"()[]{}".chars().forEach(c -> ENDS_TOKEN[c] = true);
  }

  private final InputStream in;
  private byte[] buffer;
  private int at;
  private int limit;
  // Where the token that is being read begins. A refill keeps the bytes from here on.
  private int start;
  private long line = 1;
  // Keywords repeat on every line, so the latest string for each hash is handed out again.
  private final @Nullable String[] recent;

  EdnParser(InputStream in) {
    this(in, new byte[1 << 16], 0, 1024);
  }

  EdnParser(String text) {
    this(InputStream.nullInputStream(), text.getBytes(UTF_8), Integer.MAX_VALUE, 1);
  }

  private EdnParser(InputStream in, byte[] buffer, int filled, int sharing) {
    this.in = in;
    this.buffer = buffer;
    limit = Math.min(filled, buffer.length);
    recent = new String[sharing];
  }

  long line() {
    return line;
  }

  /** What is left of a parser over a string. */
  String rest() {
    return new String(buffer, at, limit - at, UTF_8).strip();
  }

  /** The first byte of the next form or closing bracket, past blanks, comments and tags. */
  int peek() throws IOException {
    return peek(0);
  }

  private int peek(int depth) throws IOException {
    while (true) {
      start = at;
      int c = ahead(0);
      if (c == '\n' || (c == '\r' && ahead(1) != '\n')) {
        line++;
        at++;
      } else if (c == ',' || (c >= 0 && c <= ' ')) {
        at++;
      } else if (c == ';') {
        while (c != END && c != '\n' && c != '\r') {
          start = ++at;
          c = ahead(0);
        }
      } else if (c == 0xEF && ahead(1) == 0xBB && ahead(2) == 0xBF) {
        at += 3;
      } else if (c == '#' && ahead(1) == '_') {
        at += 2;
        read(depth + 1);
      } else if (c == '#' && (Character.isLetter(ahead(1)) || ahead(1) == ':')) {
        scanToken();
      } else {
        return c;
      }
    }
  }

  /** Passes the bracket that {@link #peek} returned. */
  void skip() {
    at++;
  }

  /** Whether the collection that ends with this bracket has another form. Passes its end. */
  boolean hasNext(char closer) throws IOException {
    return hasNext(closer, 0);
  }

  private boolean hasNext(char closer, int depth) throws IOException {
    int c = peek(depth);
    if (c == END) {
      throw new InputException("the text ends before the closing " + closer);
    }
    at += c == closer ? 1 : 0;
    return c != closer;
  }

  @Nullable Object read() throws IOException {
    return read(1);
  }

  private @Nullable Object read(int depth) throws IOException {
    if (depth > PlainValues.MAX_NESTING) {
      throw new InputException(
          "the record nests deeper than the limit of " + PlainValues.MAX_NESTING + " levels");
    }
    int c = peek(depth);
    if (c == '#' && (ahead(1) == '{' || ahead(1) == '"')) {
      at++;
      return ahead(0) == '"' ? string() : new LinkedHashSet<>(list('}', depth));
    }
    return switch (c) {
      case END -> throw new InputException("the text ends where a value should be");
      case ')', ']', '}' -> throw new InputException("unexpected " + (char) c);
      case '(' -> list(')', depth);
      case '[' -> list(']', depth);
      case '{' -> map(depth);
      case '"' -> string();
      default -> atom(c);
    };
  }

  private List<@Nullable Object> list(char closer, int depth) throws IOException {
    at++;
    List<@Nullable Object> items = new ArrayList<>(2);
    while (hasNext(closer, depth)) {
      items.add(read(depth + 1));
    }
    return items;
  }

  private Map<String, @Nullable Object> map(int depth) throws IOException {
    at++;
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(4);
    while (hasNext('}', depth)) {
      fields.put(PlainValues.text(read(depth + 1)), read(depth + 1));
    }
    return fields;
  }

  private String string() throws IOException {
    start = ++at;
    boolean escaped = false;
    for (int c = ahead(0); c != '"'; c = ahead(0)) {
      if (c == END) {
        throw new InputException("a string has no closing quote");
      }
      boolean escape = c == '\\' && ahead(1) != END;
      escaped |= escape;
      line += c == '\n' ? 1 : 0;
      at += escape ? 2 : 1;
    }
    String raw = text(start, at++);
    return escaped ? ESCAPE.matcher(raw).replaceAll(EdnParser::unescape) : raw;
  }

  private static String unescape(MatchResult escape) {
    String code = escape.group(1);
    int named = "ntrbf".indexOf(code);
    if (code.startsWith("u") && code.length() > 1) {
      return Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(code, 1, 5)));
    }
    return named < 0 ? Matcher.quoteReplacement(code) : "\n\t\r\b\f".substring(named, named + 1);
  }

  private @Nullable Object atom(int first) throws IOException {
    // A character such as \" or \] may be one that ends other tokens.
    at += first == '\\' && ahead(1) != END ? 2 : 0;
    scanToken();
    if (first == ':' || first == '\\') {
      return text(start + 1, at);
    }
    long number = 0;
    int digit = first == '-' && at - start > 1 ? start + 1 : start;
    while (digit < at && digit - start < 18 && buffer[digit] >= '0' && buffer[digit] <= '9') {
      number = 10 * number + (buffer[digit++] - '0');
    }
    if (digit == at) {
      return first == '-' ? -number : number;
    }
    String text = text(start, at);
    return switch (text) {
      case "nil" -> null;
      case "true" -> true;
      case "false" -> false;
      default -> text.length() > MAX_NUMBER_LENGTH ? text : rareAtom(text);
    };
  }

  private static Object rareAtom(String text) {
    if (INTEGER.matcher(text).matches()) {
      BigInteger number = new BigInteger(text.replace("N", ""));
      return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
    }
    return DECIMAL.matcher(text).matches() ? new BigDecimal(text.replace("M", "")) : text;
  }

  private void scanToken() throws IOException {
    do {
      int i = at;
      while (i < limit && !ENDS_TOKEN[buffer[i] & 0xFF]) {
        i++;
      }
      at = i;
    } while (at == limit && refill());
  }

  private String text(int from, int to) {
    if (to - from > MAX_SHARED_BYTES) {
      return new String(buffer, from, to - from, UTF_8);
    }
    int hash = 0;
    for (int i = from; i < to; i++) {
      hash = 31 * hash + buffer[i];
    }
    int slot = (hash ^ (hash >>> 10)) & (recent.length - 1);
    String known = recent[slot];
    if (known == null || !matchesBuffer(known, from, to)) {
      known = new String(buffer, from, to - from, UTF_8);
      recent[slot] = known;
    }
    return known;
  }

  private boolean matchesBuffer(String known, int from, int to) {
    boolean same = known.length() == to - from;
    for (int i = from; same && i < to; i++) {
      same = known.charAt(i - from) == buffer[i];
    }
    return same;
  }

  private int ahead(int offset) throws IOException {
    while (at + offset >= limit) {
      if (!refill()) {
        return END;
      }
    }
    return buffer[at + offset] & 0xFF;
  }

  private boolean refill() throws IOException {
    if (limit - start > MAX_TOKEN_BYTES) {
      throw new InputException("a value is longer than the limit of " + MAX_TOKEN_BYTES + " bytes");
    }
    if (limit == buffer.length) {
      int length = Math.max(buffer.length, 2 * (limit - start) + 16);
      buffer = Arrays.copyOfRange(buffer, start, start + length);
      at -= start;
      limit -= start;
      start = 0;
    }
    int count = in.read(buffer, limit, buffer.length - limit);
    limit += Math.max(0, count);
    return count > 0;
  }
}
