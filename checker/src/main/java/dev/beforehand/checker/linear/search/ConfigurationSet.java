package dev.beforehand.checker.linear.search;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The configurations reached at one return, without those that another dominates.
 *
 * <p>One dominates another if it has the same state, has done all that the other has, has spent no
 * more, and has used no more indeterminate operations of any action. It can then follow every
 * continuation of the other, leaving out what it has already done, so dropping the other loses no
 * linearization. Dropping one for any other reason, to keep within the beam, makes the set lossy.
 */
final class ConfigurationSet {
  private static final int SMALL = 32;

  private final IndeterminateOperations indeterminate;
  private BeamSettings beam = BeamSettings.of(1, 0, false);
  // The updates that no overwrite can hide. Configurations that differ in having placed one cannot
  // dominate each other, so their done marks are part of the hash.
  private final long[] mustAgree;
  // In the order of arrival, with null for those that a later one dominated.
  private @Nullable Configuration[] configurations = new Configuration[SMALL];
  private int[] hashes = new int[SMALL];
  // Chains by hash. Both hold a place + 1, and 0 at the end.
  private int[] heads = new int[SMALL];
  private int[] next = new int[SMALL];
  private int end;
  private int size;
  private boolean lossy;

  ConfigurationSet(IndeterminateOperations indeterminate, long[] mustAgree) {
    this.indeterminate = indeterminate;

    this.mustAgree = mustAgree;
  }

  /** Empties the set, and says how much it may hold from now on. */
  void reset(BeamSettings settings) {
    beam = settings;
    if (heads.length > SMALL && heads.length > 8 * end) {
      configurations = new Configuration[SMALL];
      hashes = new int[SMALL];
      heads = new int[SMALL];
      next = new int[SMALL];
    } else {
      Arrays.fill(heads, 0);
    }
    end = 0;
    size = 0;
    lossy = false;
  }

  void add(Configuration arrival) {
    Configuration config = arrival;
    int hash = hash(config);
    int variants = 0;
    int previous = 0;
    for (int link = heads[hash & (heads.length - 1)]; link != 0; link = next[link - 1]) {
      Configuration other = requireNonNull(configurations[link - 1]);
      boolean worse = other.marksDominate(config);
      boolean better = config.marksDominate(other);
      if ((worse || better) && hashes[link - 1] == hash && other.state().equals(config.state())) {
        if (worse && other.used().isSubsetOf(config.used())) {
          return;
        }
        if (worse && better && beam.relaxed()) {
          IndeterminateUsage least = config.used().intersection(other.used(), indeterminate);
          config = new Configuration(config.state(), config.marks(), least, config.prefix(), false);
        }
        if (better && config.used().isSubsetOf(other.used())) {
          remove(link, previous);
          continue;
        }
        if (worse && other.used().cost <= config.used().cost && ++variants >= beam.maxVariants()) {
          lossy = true;
          return;
        }
      }
      previous = link;
    }
    append(config, hash);
  }

  private void remove(int link, int previous) {
    if (previous == 0) {
      heads[hashes[link - 1] & (heads.length - 1)] = next[link - 1];
    } else {
      next[previous - 1] = next[link - 1];
    }
    configurations[link - 1] = null;
    size--;
  }

  private void append(Configuration config, int hash) {
    if (end == configurations.length) {
      configurations = Arrays.copyOf(configurations, 2 * end);
      hashes = Arrays.copyOf(hashes, 2 * end);
      heads = new int[2 * end];
      next = new int[2 * end];
      for (int place = 0; place < end; place++) {
        if (configurations[place] != null) {
          chain(place);
        }
      }
    }
    configurations[end] = config;
    hashes[end] = hash;
    chain(end++);
    size++;
  }

  private void chain(int place) {
    int bucket = hashes[place] & (heads.length - 1);
    next[place] = heads[bucket];
    heads[bucket] = place + 1;
  }

  private int hash(Configuration config) {
    long hash = config.state().hashCode();
    for (int i = 0; i < mustAgree.length; i += 2) {
      hash = HashCommon.mix(hash) + (config.marks()[i] & mustAgree[i]);
    }
    return (int) HashCommon.mix(hash);
  }

  /** The most promising of those that arrived from this place on, as many as the beam allows. */
  List<Configuration> best(int from) {
    List<Configuration> kept = new ArrayList<>(Math.min(size, end - from));
    for (int place = from; place < end; place++) {
      Configuration config = configurations[place];
      if (config != null) {
        kept.add(config);
      }
    }
    if (kept.size() > beam.width() || !indeterminate.isEmpty()) {
      kept.sort(Configuration.LEAST_CONSTRAINED_FIRST);
    }
    if (kept.size() > beam.width()) {
      lossy = true;
      kept.subList(beam.width(), kept.size()).clear();
    }
    return kept;
  }

  /** How many have been added, counting those that were dominated later. */
  int end() {
    return end;
  }

  int size() {
    return size;
  }

  /** Whether a configuration was dropped that no other dominated. */
  boolean isLossy() {
    return lossy;
  }
}
