/** Linearizability: whether a history's operations fit a model in an order that keeps real time. */
@NullMarked
package dev.beforehand.checker.linear;

import org.jspecify.annotations.NullMarked;
