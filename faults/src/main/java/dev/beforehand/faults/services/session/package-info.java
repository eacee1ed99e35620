/**
 * The clients and servers of one run on a real service. A {@code ServiceSession} connects each
 * client through a relay of its own and records the history. {@code RunningServers} are the user's
 * servers or a {@code RunningCluster}, on which {@code ServerFaults} puts faults.
 */
@NullMarked
package dev.beforehand.faults.services.session;

import org.jspecify.annotations.NullMarked;
