/** Times Tidetable and its peers as whole processes, and checks what they write. */
@NullMarked
package dev.tidetable.bench;

import org.jspecify.annotations.NullMarked;
