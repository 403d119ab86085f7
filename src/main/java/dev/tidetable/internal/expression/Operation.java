package dev.tidetable.internal.expression;

import dev.tidetable.table.Column;
import java.util.List;
import java.util.function.Function;

/** An operator or function: the kinds that it takes and gives, and its work on whole columns. */
record Operation(String name, List<Kind> takes, Kind gives, Function<Column[], Column> kernel) {}
