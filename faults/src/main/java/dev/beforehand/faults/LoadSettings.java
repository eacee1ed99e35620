package dev.beforehand.faults;

import java.util.SplittableRandom;

/**
 * How much load the clients make. Each one waits a think time, requests the lock, holds it and
 * releases it, over and over.
 *
 * @param requests how often each contender requests; a hold at the start does not count
 * @param contenders how many processes request: the last ones, since P0 often has a role of its own
 * @param localRate the chance that a request or release is followed by a local event
 * @param tellRate the chance that it is followed by an application message, which in turn may make
 *     the receiver request at once
 * @param longWaits the thinks and holds that are drawn in place of the usual ones now and then
 * @param startNanos when the clients begin
 */
public record LoadSettings(
    int requests,
    int contenders,
    DurationRange think,
    DurationRange hold,
    double localRate,
    double tellRate,
    LongWaits longWaits,
    long startNanos) {

  /**
   * The chances that a think and a hold are long: from a quarter of {@code scaleNanos} to four
   * times as much.
   */
  public record LongWaits(long scaleNanos, double thinkRate, double holdRate) {
    public static final LongWaits NONE = new LongWaits(0, 0, 0);
  }

  /** A load that begins at once and has no long waits. */
  public LoadSettings(
      int requests,
      int contenders,
      DurationRange think,
      DurationRange hold,
      double localRate,
      double tellRate) {
    this(requests, contenders, think, hold, localRate, tellRate, LongWaits.NONE, 0);
  }

  public long drawThink(SplittableRandom random) {
    return draw(think, longWaits.thinkRate(), random);
  }

  public long drawHold(SplittableRandom random) {
    return draw(hold, longWaits.holdRate(), random);
  }

  private long draw(DurationRange usual, double longRate, SplittableRandom random) {
    return longRate > 0 && random.nextDouble() < longRate
        ? DurationRange.around(longWaits.scaleNanos()).drawLogUniform(random)
        : usual.draw(random);
  }

  /** How often this process requests. */
  public int requestsOf(int process, int nodes) {
    return process >= nodes - contenders ? requests : 0;
  }

  public LoadSettings withRequests(int count) {
    return new LoadSettings(
        count, contenders, think, hold, localRate, tellRate, longWaits, startNanos);
  }

  public LoadSettings withContenders(int count) {
    return new LoadSettings(
        requests, count, think, hold, localRate, tellRate, longWaits, startNanos);
  }

  public LoadSettings withLongWaits(LongWaits waits) {
    return new LoadSettings(
        requests, contenders, think, hold, localRate, tellRate, waits, startNanos);
  }

  public LoadSettings withThink(DurationRange range) {
    return new LoadSettings(
        requests, contenders, range, hold, localRate, tellRate, longWaits, startNanos);
  }

  public LoadSettings startingAt(long nanos) {
    return new LoadSettings(
        requests, contenders, think, hold, localRate, tellRate, longWaits, nanos);
  }

  /** This load with clients that think and hold so many times faster. */
  public LoadSettings faster(int thinking, int holding) {
    return new LoadSettings(
        requests,
        contenders,
        think.dividedBy(thinking),
        hold.dividedBy(holding),
        localRate,
        tellRate,
        longWaits,
        startNanos);
  }

  /** This load with nothing but requests and releases. */
  public LoadSettings withOnlyLockCalls() {
    return new LoadSettings(requests, contenders, think, hold, 0, 0, longWaits, startNanos);
  }
}
