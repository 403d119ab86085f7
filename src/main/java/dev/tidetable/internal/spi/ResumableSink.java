package dev.tidetable.internal.spi;

import java.io.Serializable;

/** A sink to which a run can write each result exactly once, across stops and crashes. */
public interface ResumableSink extends Sink, Serializable {}
