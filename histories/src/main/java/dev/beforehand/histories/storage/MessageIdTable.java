package dev.beforehand.histories.storage;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Numbers message ids from 0. Most ids are a prefix and a counter, such as {@code m17}. Those are
 * kept as numbers, with neighbours in one cache line, since millions of strings in a hash table
 * cost more time and memory than all the rest of a history.
 */
public final class MessageIdTable {
  private static final int COUNTER_BITS = 50;
  private static final int MAX_DIGITS = 15;
  private static final int MAX_PREFIXES = 4096;
  private static final int PAGE = 16;

  private final Interner<String> prefixes = new Interner<>();
  private final Interner<String> others = new Interner<>();
  private final Long2IntOpenHashMap pageStarts = new Long2IntOpenHashMap();
  // Holds id + 1, so that 0 is a counter not seen yet.
  private final IntArrayList pages = new IntArrayList();
  // For each id, its prefix and counter. The others count under the prefix MAX_PREFIXES.
  private final LongArrayList codes = new LongArrayList();
  private String lastPrefix = "";
  private int lastPrefixId = prefixes.intern("");

  public int intern(String name) {
    long code = encode(name);
    int start = pageStarts.getOrDefault(code / PAGE, -1);
    if (start < 0) {
      start = pages.size();
      pageStarts.put(code / PAGE, start);
      for (int i = 0; i < PAGE; i++) {
        pages.add(0);
      }
    }
    int slot = start + (int) (code % PAGE);
    if (pages.getInt(slot) == 0) {
      codes.add(code);
      pages.set(slot, codes.size());
    }
    return pages.getInt(slot) - 1;
  }

  public boolean isEmpty() {
    return codes.isEmpty();
  }

  public String name(int id) {
    long code = codes.getLong(id);
    int prefix = (int) (code >>> COUNTER_BITS);
    long counter = code & ((1L << COUNTER_BITS) - 1);
    return prefix == MAX_PREFIXES ? others.get((int) counter) : prefixes.get(prefix) + counter;
  }

  private long encode(String name) {
    int end = name.length();
    int start = end;
    while (start > 0 && end - start < MAX_DIGITS && isDigit(name.charAt(start - 1))) {
      start--;
    }
    // Leading zeros belong to the prefix, so that m01 and m1 stay apart.
    while (start < end - 1 && name.charAt(start) == '0') {
      start++;
    }
    if (start == end || !selectPrefix(name, start)) {
      return (long) MAX_PREFIXES << COUNTER_BITS | others.intern(name);
    }
    long counter = 0;
    for (int i = start; i < end; i++) {
      counter = counter * 10 + (name.charAt(i) - '0');
    }
    return (long) lastPrefixId << COUNTER_BITS | counter;
  }

  private boolean selectPrefix(String name, int length) {
    if (length != lastPrefix.length() || !name.startsWith(lastPrefix)) {
      String prefix = name.substring(0, length);
      int id = prefixes.size() < MAX_PREFIXES ? prefixes.intern(prefix) : prefixes.find(prefix);
      if (id < 0) {
        return false;
      }
      lastPrefix = prefix;
      lastPrefixId = id;
    }
    return true;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
