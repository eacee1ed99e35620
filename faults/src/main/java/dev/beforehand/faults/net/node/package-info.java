/**
 * The code that runs in the JVM of each real process. {@code NodeServer} accepts connections from
 * the coordinator and from other nodes, {@code ProtocolHost} runs the protocol, and {@code
 * PeerLinks} carries its messages over reliable FIFO links.
 */
@NullMarked
package dev.beforehand.faults.net.node;

import org.jspecify.annotations.NullMarked;
