/** What flows between the job's operators, and its serializers. */
@NullMarked
package dev.tidetable.internal.flink.data;

import org.jspecify.annotations.NullMarked;
