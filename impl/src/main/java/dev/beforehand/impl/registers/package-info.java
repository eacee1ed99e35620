/**
 * Two replicated registers: {@link ReplicatedStateMachine}, which needs every process, and {@link
 * MajorityRegister}, which needs only a majority.
 */
@NullMarked
package dev.beforehand.impl.registers;

import org.jspecify.annotations.NullMarked;
