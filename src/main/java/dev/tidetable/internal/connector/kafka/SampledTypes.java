package dev.tidetable.internal.connector.kafka;

import java.util.List;

/**
 * What a topic's first events have shown.
 *
 * @param format with the types of their columns, and those that the user gave
 * @param hadEvents whether any of them had a column
 * @param unseen the columns that the user gave and none of them has
 */
public record SampledTypes(RecordFormat format, boolean hadEvents, List<String> unseen) {}
