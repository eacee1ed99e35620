package dev.beforehand.histories.util;

import dev.beforehand.histories.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Translates a regular expression from JavaScript's syntax, which ShiViz uses, to Java's, and gives
 * its named groups.
 */
public final class JavaScriptRegex {
  // One piece of an expression that Java reads differently, or that hides such pieces.
  private static final Pattern PIECE =
      Pattern.compile(
          "\\\\k<(?<reference>[\\w$]+)>|\\\\[pP]\\{[\\w=]+}|\\\\.|\\(\\?P?<(?<name>[\\w$]+)>|\\{\\d+(?:,\\d*)?}|[{}]"
              + "|\\[(?<set>(?:\\\\.|[^]\\\\])*+)]",
          Pattern.DOTALL);

  public final Pattern pattern;
  // The user's group names, in order. Java allows fewer characters in a name, so they are numbered.
  private final List<String> names = new ArrayList<>();
  private final Map<String, String> groups = new HashMap<>();

  /** Errors call the expression {@code what}. */
  public JavaScriptRegex(String what, String source) {
    String java =
        PIECE.matcher(source).replaceAll(piece -> Matcher.quoteReplacement(translate(piece)));
    try {
      pattern = Pattern.compile(java, Pattern.MULTILINE | Pattern.UNIX_LINES);
    } catch (PatternSyntaxException e) {
      throw new InputException(what + " is not a regular expression: " + e.getDescription());
    }
  }

  private String translate(MatchResult piece) {
    String text = piece.group();
    if (piece.group(1) != null) {
      return "\\k<g" + names.indexOf(piece.group(1)) + ">";
    }
    if (piece.group(2) != null) {
      names.add(piece.group(2));
      String numbered = "g" + (names.size() - 1);
      groups.putIfAbsent(piece.group(2), numbered);
      return "(?<" + numbered + ">";
    }
    if (piece.group(3) != null) {
      return switch (piece.group(3)) {
        case "" -> "(?!)";
        case "^" -> "[\\s\\S]";
        default ->
            "["
                + piece.group(3).replaceAll("\\G((?:\\\\.|[^\\\\\\[&])*+)([\\[&])", "$1\\\\$2")
                + "]";
      };
    }
    return text.length() == 1 ? "\\" + text : text;
  }

  public List<String> names() {
    return names;
  }

  /** What the group of this name matched, if the expression has one and it took part. */
  public @Nullable String group(Matcher match, String name) {
    String numbered = groups.get(name);
    return numbered == null ? null : match.group(numbered);
  }

  public int start(Matcher match, String name) {
    return match.start(groups.get(name));
  }
}
