/**
 * What the coordinator and the nodes both use. The coordinator sends a node {@code NodeCommand}s,
 * and the node reports each step as a {@code JournalEntry}. {@code WireCodec} turns both into JSON,
 * and {@code FramedSocket} carries that over TCP.
 */
@NullMarked
package dev.beforehand.faults.net.wire;

import org.jspecify.annotations.NullMarked;
