package dev.beforehand.checker;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Collects the violations and doubts that the check of one property comes across, and makes its
 * {@link Finding}.
 */
public final class FindingBuilder {
  private final List<Violation> shown = new ArrayList<>();
  private long count;
  private @Nullable String doubt;

  /** Counts a violation. Only the first few are asked for, since a witness can take a search. */
  public void violation(Supplier<Violation> violation) {
    if (count++ < Finding.MAX_SHOWN) {
      shown.add(violation.get());
    }
  }

  /** Notes why something could not be decided. A violation elsewhere still decides. */
  public void doubt(String reason) {
    doubt = doubt == null ? reason : doubt;
  }

  /** Takes over the violations or the doubt of a finding on a part of the history. */
  public void add(Finding part) {
    part.violations().forEach(violation -> violation(() -> violation));
    count += part.count() - part.violations().size();
    if (part.verdict() == Verdict.UNKNOWN) {
      doubt(part.reason());
    }
  }

  public Finding build() {
    if (count > 0) {
      return new Finding(Verdict.VIOLATED, shown, count, "");
    }
    return doubt == null ? Finding.holds() : Finding.unknown(doubt);
  }
}
