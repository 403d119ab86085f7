/** The Flink job: its source, operators, serializers and sink, and the client that runs it. */
@NullMarked
package dev.tidetable.internal.flink;

import org.jspecify.annotations.NullMarked;
