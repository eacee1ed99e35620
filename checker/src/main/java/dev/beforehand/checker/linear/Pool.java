package dev.beforehand.checker.linear;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A set of orders without those whose every future another one has too. */
final class Pool {
  private static final int SMALL = 32;

  private final Spares spares;
  private final Effort effort;
  // The operations whose done marks must agree for two orders to be worth comparing.
  private final long[] rigid;
  // In the order of arrival, with null for those that were bettered.
  private @Nullable Order[] orders = new Order[SMALL];
  private int[] hashes = new int[SMALL];
  // Chains by hash. Both hold a place + 1, and 0 at the end.
  private int[] heads = new int[SMALL];
  private int[] next = new int[SMALL];
  private int end;
  private int size;
  private boolean lossy;

  Pool(Spares spares, Effort effort, long[] rigid) {
    this.spares = spares;
    this.effort = effort;
    this.rigid = rigid;
  }

  void clear() {
    if (heads.length > SMALL && heads.length > 8 * end) {
      orders = new Order[SMALL];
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

  void add(Order arrival) {
    Order order = arrival;
    int hash = hash(order);
    int rivals = 0;
    int previous = 0;
    for (int link = heads[hash & (heads.length - 1)]; link != 0; link = next[link - 1]) {
      Order other = requireNonNull(orders[link - 1]);
      boolean worse = other.isAsFreeAs(order);
      boolean better = order.isAsFreeAs(other);
      if ((worse || better) && hashes[link - 1] == hash && other.state.equals(order.state)) {
        if (worse && other.used.isWithin(order.used)) {
          return;
        }
        if (worse && better && effort.lenient()) {
          Used least = order.used.shared(other.used, spares);
          order = new Order(order.state, order.marks, least, order.trail, false);
        }
        if (better && order.used.isWithin(other.used)) {
          remove(link, previous);
          continue;
        }
        if (worse && other.used.cost <= order.used.cost && ++rivals >= effort.rivals()) {
          lossy = true;
          return;
        }
      }
      previous = link;
    }
    append(order, hash);
  }

  private void remove(int link, int previous) {
    if (previous == 0) {
      heads[hashes[link - 1] & (heads.length - 1)] = next[link - 1];
    } else {
      next[previous - 1] = next[link - 1];
    }
    orders[link - 1] = null;
    size--;
  }

  private void append(Order order, int hash) {
    if (end == orders.length) {
      orders = Arrays.copyOf(orders, 2 * end);
      hashes = Arrays.copyOf(hashes, 2 * end);
      heads = new int[2 * end];
      next = new int[2 * end];
      for (int place = 0; place < end; place++) {
        if (orders[place] != null) {
          chain(place);
        }
      }
    }
    orders[end] = order;
    hashes[end] = hash;
    chain(end++);
    size++;
  }

  private void chain(int place) {
    int bucket = hashes[place] & (heads.length - 1);
    next[place] = heads[bucket];
    heads[bucket] = place + 1;
  }

  private int hash(Order order) {
    long hash = order.state.hashCode();
    for (int i = 0; i < rigid.length; i += 2) {
      hash = HashCommon.mix(hash) + (order.marks[i] & rigid[i]);
    }
    return (int) HashCommon.mix(hash);
  }

  /** The most promising of those that arrived from this place on, as many as the effort allows. */
  List<Order> best(int from) {
    List<Order> kept = new ArrayList<>(Math.min(size, end - from));
    for (int place = from; place < end; place++) {
      Order order = orders[place];
      if (order != null) {
        kept.add(order);
      }
    }
    if (kept.size() > effort.width() || !spares.isEmpty()) {
      kept.sort(Order.BY_PROMISE);
    }
    if (kept.size() > effort.width()) {
      lossy = true;
      kept.subList(effort.width(), kept.size()).clear();
    }
    return kept;
  }

  /** How many have arrived and been kept, if only for a while. */
  int end() {
    return end;
  }

  int size() {
    return size;
  }

  /** Whether an order was dropped that might have led somewhere. */
  boolean isLossy() {
    return lossy;
  }
}
