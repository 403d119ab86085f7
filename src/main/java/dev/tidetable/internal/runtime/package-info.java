/** What every way of running a plan has in common. */
@NullMarked
package dev.tidetable.internal.runtime;

import org.jspecify.annotations.NullMarked;
