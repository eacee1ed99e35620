package dev.beforehand.faults.locks.cuts;

/**
 * A request of the client.
 *
 * @param shape see {@link BurstSketch#shape}
 * @param warm whether its connection was in use before the call, and so has logged in
 * @param namesLock whether the name of the lock is in it
 * @param length of its first burst, in bytes
 */
record Exchange(String shape, boolean warm, boolean namesLock, int server, int length) {}
