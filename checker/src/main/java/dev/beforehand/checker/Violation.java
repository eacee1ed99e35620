package dev.beforehand.checker;

/**
 * One way in which a history breaks a property.
 *
 * @param summary a sentence that says what went wrong, without a full stop
 */
public record Violation(String property, String summary, Witness witness) {}
