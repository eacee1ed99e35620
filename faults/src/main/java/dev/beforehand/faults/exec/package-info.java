/**
 * The runtime for nodes in any language: programs that speak Maelstrom's protocol on standard input
 * and output. Start with {@code ExecCoordinator}, which makes one run. {@code MessageRouter} is the
 * network, each {@code ExecClient} carries the calls of one client, and {@code ExecRecorder}
 * decides which messages are causal edges.
 */
@NullMarked
package dev.beforehand.faults.exec;

import org.jspecify.annotations.NullMarked;
