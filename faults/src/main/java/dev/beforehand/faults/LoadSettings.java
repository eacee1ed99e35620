package dev.beforehand.faults;

/**
 * How much load the clients make. Each one waits a think time, requests the lock, holds it and
 * releases it, over and over.
 *
 * @param requests how often each contender requests; a hold at the start does not count
 * @param contenders how many processes request: the last ones, since P0 often has a role of its own
 * @param localRate the chance that a request or release is followed by a local event
 * @param tellRate the chance that it is followed by an application message, which in turn may make
 *     the receiver request at once
 */
public record LoadSettings(
    int requests,
    int contenders,
    DurationRange think,
    DurationRange hold,
    double localRate,
    double tellRate) {

  /** How often this process requests. */
  public int requestsOf(int process, int nodes) {
    return process >= nodes - contenders ? requests : 0;
  }

  public LoadSettings withRequests(int count) {
    return new LoadSettings(count, contenders, think, hold, localRate, tellRate);
  }

  /** This workload with nothing but requests and releases. */
  public LoadSettings withOnlyLockCalls() {
    return new LoadSettings(requests, contenders, think, hold, 0, 0);
  }
}
