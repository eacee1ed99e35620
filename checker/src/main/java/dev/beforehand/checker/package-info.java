/**
 * Judges a history: it goes in, and a verdict with witnesses comes out. Nothing here knows how the
 * history was made.
 *
 * <p>{@link Checker} is the entry point, and has the built-in properties. Each {@link Property}
 * reads an {@link Analysis}, which holds what is derived from the history: the {@link CausalGraph},
 * each {@link Operation} and each {@link LockLog}. It gives a {@link Finding}, whose every {@link
 * Violation} has a {@link Witness}. The properties themselves are in the subpackages.
 */
@NullMarked
package dev.beforehand.checker;

import org.jspecify.annotations.NullMarked;
