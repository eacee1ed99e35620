/** etcd's lock service through jetcd. */
@NullMarked
package dev.beforehand.examples.locks.etcd;

import org.jspecify.annotations.NullMarked;
