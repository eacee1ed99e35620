package dev.beforehand.faults.services.cuts;

/**
 * A request of the client.
 *
 * @param shape see {@link BurstSketch#shape}
 * @param warm whether its connection was in use before the call, and so has logged in
 * @param namesKey whether the run's key is in it
 * @param length of its first burst, in bytes
 */
public record Exchange(String shape, boolean warm, boolean namesKey, int server, int length) {}
