/** ShedLock and Spring Integration, on Redis, PostgreSQL, MariaDB and MongoDB. */
@NullMarked
package dev.beforehand.examples.locks.spring;

import org.jspecify.annotations.NullMarked;
