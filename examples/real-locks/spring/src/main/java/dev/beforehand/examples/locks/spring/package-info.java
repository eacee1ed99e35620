/** ShedLock and Spring Integration, on Redis and on PostgreSQL. */
@NullMarked
package dev.beforehand.examples.locks.spring;

import org.jspecify.annotations.NullMarked;
