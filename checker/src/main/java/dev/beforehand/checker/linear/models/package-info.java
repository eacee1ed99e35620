/**
 * The built-in models of registers, key-value stores and locks, each a {@link BuiltInModel}. {@link
 * ModelInference} picks one by a history's operations. A {@link CompiledModel} is a model prepared
 * for one key's operations, with the facts that let the search skip work.
 */
@NullMarked
package dev.beforehand.checker.linear.models;

import org.jspecify.annotations.NullMarked;
