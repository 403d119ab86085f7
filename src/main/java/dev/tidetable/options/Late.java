package dev.tidetable.options;

/** What becomes of a row that is older than one its group has already passed to the function. */
public enum Late {
  /**
   * It joins the next row window, whatever the function. If its time window has closed, it is
   * rejected.
   */
  KEEP,
  /** It is rejected. */
  REJECT,
  /** The run stops. */
  FAIL
}
