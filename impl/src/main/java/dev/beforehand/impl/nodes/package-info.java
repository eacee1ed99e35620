/**
 * Runs existing, mutable Java code in the simulator. Start at {@link
 * dev.beforehand.impl.nodes.NodeFactory}, which makes a {@link dev.beforehand.impl.nodes.Node} and
 * hands it an {@link dev.beforehand.impl.nodes.Environment}.
 */
@NullMarked
package dev.beforehand.impl.nodes;

import org.jspecify.annotations.NullMarked;
