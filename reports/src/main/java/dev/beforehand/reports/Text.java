package dev.beforehand.reports;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reports for a terminal or a test failure. Their own characters are all ASCII. */
public final class Text {
  private static final int MAX_STEPS = 40;
  // Controls, halves of pairs, line separators, changes of direction, and what XML forbids.
  private static final Pattern UNSAFE =
      Pattern.compile(
          "[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{202A}-\\x{202E}\\x{2066}-\\x{2069}\\x{FFFE}\\x{FFFF}]");

  private Text() {}

  /** The story, in lines: one sentence, the numbered steps, and why they prove it. */
  public static String story(Story story) {
    Account account = new Account(story);
    Scene scene = account.first;
    List<String> lines = new ArrayList<>(List.of(account.sentence()));
    addIfAny(lines, account.expectation());
    lines.add("");
    addSteps(lines, scene);
    addIfAny(lines, scene.excerpt.omissions());
    String conclusion = scene.proof.conclusion;
    if (conclusion.isEmpty() && !account.rule().isEmpty()) {
      conclusion = "The rule: " + account.rule();
    }
    if (!scene.proof.claims.isEmpty() && !conclusion.isEmpty()) {
      lines.add("");
      lines.add("Why (the steps marked *):");
      for (Proof.Claim claim : scene.proof.claims) {
        lines.add(numbered(" ", scene.number(claim.event()), claim.text()));
      }
      lines.add("  " + conclusion);
    }
    if (account.count > 1) {
      lines.add("");
      lines.add(account.others() + (account.violations.size() > 1 ? " The next:" : ""));
      account.violations.stream()
          .skip(1)
          .forEach(other -> lines.add("  " + Words.sentence(Words.clause(other.summary()))));
    }
    return String.join("\n", lines) + "\n\n";
  }

  private static void addSteps(List<String> lines, Scene scene) {
    Set<Integer> cited = new HashSet<>();
    scene.proof.anchors().forEach(event -> cited.add(scene.number(event)));
    boolean brief = scene.steps.size() > MAX_STEPS && !cited.isEmpty();
    boolean skipping = false;
    for (Step step : scene.steps) {
      int number = step.number();
      boolean marked = scene.isCulprit(step) || (number > 0 && cited.contains(number));
      boolean telling = marked || step.kind() != Step.Kind.EVENTS || !step.faults().isEmpty();
      if (brief && !telling && !cited.contains(number + 1) && !cited.contains(number + 2)) {
        if (!skipping) {
          lines.add(numbered(" ", 0, "..."));
        }
        skipping = true;
        continue;
      }
      skipping = false;
      String time = scene.time(step).isEmpty() ? "" : "[" + scene.time(step) + "] ";
      lines.add(numbered(marked ? "*" : " ", number, time + step.text() + stamp(scene, step)));
      step.faults().forEach(fault -> lines.add(numbered(" ", 0, "  ! " + fault)));
      if (!step.after().isEmpty()) {
        lines.add(numbered(" ", 0, "    " + step.change("->")));
      }
    }
  }

  private static String stamp(Scene scene, Step step) {
    return step.events().stream()
        .filter(scene.history::isStamped)
        .map(event -> " (stamp " + Words.value(String.valueOf(scene.history.stamp(event))) + ")")
        .collect(Collectors.joining());
  }

  private static String numbered(String mark, int number, String text) {
    return "%s%4s %s".formatted(mark, number == 0 ? "" : number + ".", text);
  }

  private static void addIfAny(List<String> lines, String line) {
    if (!line.isEmpty()) {
      lines.add(line);
    }
  }

  /** The rows as tables of property against fault, with a legend. */
  public static String matrix(List<Row> rows) {
    return MatrixText.of(rows);
  }

  /** One line of users' text, with anything that a terminal would act on made visible. */
  public static String safe(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().charAt(0))));
  }

  private static String escape(char character) {
    return switch (character) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits(character);
    };
  }
}
