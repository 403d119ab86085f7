package dev.tidetable.options;

/** What a write does when its topic does not exist. */
public enum MissingTopic {
  /** It creates the topic. */
  CREATE,
  /** It fails, and creates nothing. */
  FAIL
}
