/** Curator's mutex, counter and election on ZooKeeper. */
@NullMarked
package dev.beforehand.examples.locks.zookeeper;

import org.jspecify.annotations.NullMarked;
