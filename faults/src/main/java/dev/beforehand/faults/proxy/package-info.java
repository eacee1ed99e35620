/**
 * A small TCP relay between one client and its servers. Unlike Toxiproxy, it can act on one chosen
 * request or reply, and can make a host fall silent. Start at {@code Relay}.
 */
@NullMarked
package dev.beforehand.faults.proxy;

import org.jspecify.annotations.NullMarked;
