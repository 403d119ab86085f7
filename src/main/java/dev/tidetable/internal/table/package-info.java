/**
 * The loops over columns of numbers, which the columns, the expressions and the built-ins share.
 */
@NullMarked
package dev.tidetable.internal.table;

import org.jspecify.annotations.NullMarked;
