/** The programs that the benchmark times beside Tidetable's command line. */
@NullMarked
package dev.tidetable.bench.peers;

import org.jspecify.annotations.NullMarked;
