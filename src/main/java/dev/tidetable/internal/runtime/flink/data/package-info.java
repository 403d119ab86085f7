/** What flows between the job's operators, and its serializers. */
@NullMarked
package dev.tidetable.internal.runtime.flink.data;

import org.jspecify.annotations.NullMarked;
