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
public final class FunctionFailure {
  private static final int MOST_FRAMES = 8;

  private FunctionFailure() {}

  static TidetableException of(StreamFunction<?> step, Window window, Throwable cause) {
    // A first step has the window's columns and those that it declares, so this is a later one.
    String hint =
        Spelling.unknownIn("column", cause)
            .filter(name -> window.schema().has(name) || step.columns().names().contains(name))
            .map(FunctionFailure::keepHint)
            .orElse("");
    return of(step, where(window), cause, hint);
  }

  /** For a later step that lacks a column, on a line of its own. */
  public static String keepHint(String column) {
    return "\n"
        + "A function after \"then\" gets only the results of the one before it; give that"
        + " one keep="
        + column;
  }

  /** Such as "on the window A to B of group key=7". */
  static String where(Window window) {
    Map<String, ?> group = window.group();
    String ofGroup =
        group.isEmpty()
            ? ""
            : group.entrySet().stream()
                .map(cell -> cell.getKey() + "=" + cell.getValue())
                .collect(Collectors.joining(", ", " of group ", ""));
    return "on the window " + window.start() + " to " + window.end() + ofGroup;
  }

  static TidetableException of(StreamFunction<?> step, String where, Throwable cause) {
    return of(step, where, cause, "");
  }

  private static TidetableException of(
      StreamFunction<?> step, String where, Throwable cause, String hint) {
    // The frames are part of the message because only text is sure to get back from a cluster.
    return new TidetableException(
        StepName.shown(step)
            + " failed "
            + where
            + ": "
            + (cause instanceof TidetableException ? cause.getMessage() : cause)
            + hint
            + usersFrames(cause.getStackTrace()),
        cause);
  }

  /** The frames in the user's code, each on a new line. */
  static String usersFrames(StackTraceElement[] frames) {
    StringBuilder message = new StringBuilder();
    int shown = 0;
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
    return message.toString();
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
