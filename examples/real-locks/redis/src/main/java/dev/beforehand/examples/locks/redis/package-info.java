/** SET NX PX, Redlock and Redisson on Redis. */
@NullMarked
package dev.beforehand.examples.locks.redis;

import org.jspecify.annotations.NullMarked;
