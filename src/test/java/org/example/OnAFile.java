package org.example;

import dev.tidetable.processor.Pipeline;
import dev.tidetable.stream.FileStream;

/** Sums one file into another. */
public final class OnAFile {
  private OnAFile() {}

  public static void main(String[] args) {
    Pipeline.from(FileStream.of(args[0])).apply(new RunningSum("x")).to(FileStream.of(args[1]));
  }
}
