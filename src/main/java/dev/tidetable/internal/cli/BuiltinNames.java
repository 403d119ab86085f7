package dev.tidetable.internal.cli;

import dev.tidetable.internal.loader.FunctionHelp;
import java.util.Iterator;

/** What a shell offers for a FUNCTION. */
final class BuiltinNames implements Iterable<String> {
  @Override
  public Iterator<String> iterator() {
    return FunctionHelp.ofBuiltins().stream().map(FunctionHelp::name).iterator();
  }
}
