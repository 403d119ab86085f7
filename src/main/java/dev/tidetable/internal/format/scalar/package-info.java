/** Keys and values that are one number or text, as Kafka's own serializers write them. */
@NullMarked
package dev.tidetable.internal.format.scalar;

import org.jspecify.annotations.NullMarked;
