package dev.tidetable.internal.chain;

import dev.tidetable.function.StreamFunction;
import dev.tidetable.internal.text.Spelling;
import dev.tidetable.table.TidetableException;
import dev.tidetable.table.Window;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Turns an exception in a function into a message with the group, the window and the user's frames.
 */
final class FunctionFailure {
  private static final int MOST_FRAMES = 8;

  private FunctionFailure() {}

  static TidetableException of(StreamFunction<?> step, Window window, Throwable cause) {
    Map<String, ?> group = window.group();
    String ofGroup =
        group.isEmpty()
            ? ""
            : group.entrySet().stream()
                .map(cell -> cell.getKey() + "=" + cell.getValue())
                .collect(Collectors.joining(", ", " of group ", ""));
    // A first step has the window's columns and those that it declares, so this is a later one.
    String hint =
        Spelling.unknownIn("column", cause)
            .filter(name -> window.schema().has(name) || step.columns().names().contains(name))
            .map(
                name ->
                    "\n"
                        + "A function after \"then\" gets only the results of the one before it;"
                        + " give that one keep="
                        + name)
            .orElse("");
    return of(
        step, "on the window " + window.start() + " to " + window.end() + ofGroup, cause, hint);
  }

  static TidetableException of(StreamFunction<?> step, String where, Throwable cause) {
    return of(step, where, cause, "");
  }

  private static TidetableException of(
      StreamFunction<?> step, String where, Throwable cause, String hint) {
    StringBuilder message =
        new StringBuilder(StepName.of(step).name())
            .append(" failed ")
            .append(where)
            .append(": ")
            .append(cause instanceof TidetableException ? cause.getMessage() : cause)
            .append(hint);
    // The frames are part of the message because only text is sure to get back from a cluster.
    int shown = 0;
    StackTraceElement[] frames = cause.getStackTrace();
    for (int i = 0; i < frames.length; i++) {
      StackTraceElement frame = frames[i];
      if (frame.getClassName().equals(Chain.class.getName()) || shown == MOST_FRAMES) {
        break;
      }
      if (isUsers(frame) && !isBridge(frames, i)) {
        message
            .append("\n  at ")
            .append(frame.getClassName())
            .append('.')
            .append(frame.getMethodName())
            .append('(')
            .append(frame.getFileName())
            .append(':')
            .append(frame.getLineNumber())
            .append(')');
        shown++;
      }
    }
    return new TidetableException(message.toString(), cause);
  }

  private static boolean isUsers(StackTraceElement frame) {
    String module = Objects.requireNonNullElse(frame.getModuleName(), "");
    return !module.startsWith("java.")
        && !module.startsWith("jdk.")
        && !frame.getClassName().startsWith("dev.tidetable.");
  }

  /** The compiler's bridge to a typed {@code apply} shows as a second call of that method. */
  private static boolean isBridge(StackTraceElement[] frames, int at) {
    return at > 0
        && at + 1 < frames.length
        && frames[at + 1].getClassName().equals(Chain.class.getName())
        && frames[at].getClassName().equals(frames[at - 1].getClassName())
        && frames[at].getMethodName().equals(frames[at - 1].getMethodName());
  }
}
