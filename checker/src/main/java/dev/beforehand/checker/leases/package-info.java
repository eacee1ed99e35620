/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.checker.leases;

import org.jspecify.annotations.NullMarked;
