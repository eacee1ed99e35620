/**
 * The properties of real services other than locks: a call with no model, and a leader election.
 */
@NullMarked
package dev.beforehand.checker.services;

import org.jspecify.annotations.NullMarked;
