package dev.beforehand.checker.linear.search;

import java.util.List;

/**
 * A return that no order can pass.
 *
 * @param prefixes the updates of some of the configurations that came that far
 * @param complete whether the search knew of no others
 */
record StuckPoint(int level, List<LinearizedPrefix> prefixes, boolean complete) {}
