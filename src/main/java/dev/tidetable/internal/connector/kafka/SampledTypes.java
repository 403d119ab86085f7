package dev.tidetable.internal.connector.kafka;

import dev.tidetable.internal.spi.ColumnSurvey;

/**
 * What a topic's first events have shown.
 *
 * @param format with the types of their columns, and those that the user gave
 */
public record SampledTypes(RecordFormat format, ColumnSurvey survey) {}
