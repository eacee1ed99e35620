/**
 * The properties of any lock. {@link MutualExclusion}, {@link RequestOrder} and {@link Progress}
 * are Lamport's conditions I, II and III, and {@link FencingTokens} judges the tokens that come
 * with grants.
 */
@NullMarked
package dev.beforehand.checker.locks;

import org.jspecify.annotations.NullMarked;
