package dev.beforehand.explore.store;

/**
 * Copies, compares and hashes the keys of states, which lie side by side in arrays of longs. Most
 * have two or three words, so those come before the loops, which the compiler prepares for long
 * runs at more cost than so few words have.
 */
final class PackedKeys {
  private PackedKeys() {}

  static void copy(long[] from, int fromAt, long[] to, int toAt, int words) {
    to[toAt] = from[fromAt];
    if (words > 1) {
      to[toAt + 1] = from[fromAt + 1];
    }
    if (words > 2) {
      to[toAt + 2] = from[fromAt + 2];
    }
    for (int i = 3; i < words; i++) {
      to[toAt + i] = from[fromAt + i];
    }
  }

  static boolean equal(long[] one, int at, long[] other, int otherAt, int words) {
    long difference = one[at] ^ other[otherAt];
    if (words > 1) {
      difference |= one[at + 1] ^ other[otherAt + 1];
    }
    if (words > 2) {
      difference |= one[at + 2] ^ other[otherAt + 2];
    }
    for (int i = 3; i < words; i++) {
      difference |= one[at + i] ^ other[otherAt + i];
    }
    return difference == 0;
  }

  static int hash(long[] keys, int at, int words) {
    long hash = mix(keys[at]);
    if (words > 1) {
      hash = mix(hash ^ keys[at + 1]);
    }
    if (words > 2) {
      hash = mix(hash ^ keys[at + 2]);
    }
    for (int i = 3; i < words; i++) {
      hash = mix(hash ^ keys[at + i]);
    }
    return (int) ((hash * 0xD6E8FEB86659FD93L) >>> 32);
  }

  private static long mix(long bits) {
    long product = bits * 0x9E3779B97F4A7C15L;
    return product ^ (product >>> 32);
  }
}
