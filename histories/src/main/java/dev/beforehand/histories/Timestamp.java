package dev.beforehand.histories;

/**
 * A stamp together with the process that made it. Its natural order is Lamport's total order: by
 * stamp, with ties broken by process.
 */
public record Timestamp(Stamp stamp, int process) implements Comparable<Timestamp> {
  @Override
  public int compareTo(Timestamp other) {
    int byStamp = stamp.compareTo(other.stamp);
    return byStamp != 0 ? byStamp : Integer.compare(process, other.process);
  }

  @Override
  public String toString() {
    return "P" + process + "@" + stamp;
  }
}
