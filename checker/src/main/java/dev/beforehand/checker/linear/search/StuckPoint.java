package dev.beforehand.checker.linear.search;

import java.util.List;

/**
 * A return that no configuration can pass, which proves a violation.
 *
 * @param level how many operations returned before it
 * @param prefixes the updates of some of the configurations that came that far
 * @param complete whether the search knew of no others
 */
record StuckPoint(int level, List<LinearizedPrefix> prefixes, boolean complete) {}
