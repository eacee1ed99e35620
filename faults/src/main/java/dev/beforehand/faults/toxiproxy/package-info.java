/**
 * Network faults by a real Toxiproxy server, for protocol nodes and lock clients alike. {@code
 * Toxiproxy} starts or finds the server, {@code TcpProxy} is one proxy with its faults, and {@code
 * ProxyGroup} holds the proxies of one run. Every call has a deadline.
 */
@NullMarked
package dev.beforehand.faults.toxiproxy;

import org.jspecify.annotations.NullMarked;
