/**
 * The search for a linearization, and the explanation where there is none.
 *
 * <p>The algorithm is just-in-time linearization, from Gavin Lowe, "Testing for linearizability",
 * Concurrency and Computation: Practice and Experience 29(4), 2017, which Knossos's {@code linear}
 * checker also follows. It walks the history return by return, with the set of configurations that
 * the operations so far can lead to. To that we add a beam, which carries only some of them until
 * more are needed, and pruning rules. Each rule has its argument where it is applied.
 *
 * <p>{@link PerKeySearch} is the entry point. For each key, {@link LinearizationSearch} decides how
 * wide to search, {@link FrontierExpander} passes one return, and {@link ConfigurationSet} drops
 * the configurations that others dominate. {@link ViolationExplainer} puts a failure into words.
 *
 * <p>Terms:
 *
 * <ul>
 *   <li>An <i>action</i> is what an operation asked for and got. Many operations may share one.
 *   <li>An operation is <i>open</i> from its call to its return. One that timed out or never
 *       returned is <i>indeterminate</i>: it may take effect at any time after its call, or never.
 *   <li>To <i>place</i> an operation is to make it the next one of the linearization.
 *   <li><i>Level</i> n is the moment at which n operations have returned. The one that returns next
 *       is <i>due</i>.
 * </ul>
 */
@NullMarked
package dev.beforehand.checker.linear.search;

import org.jspecify.annotations.NullMarked;
