package dev.beforehand.impl.step;

/** The context of a step, as a mutable node's store sees it: it is told of each write. */
public interface WriteLog {
  /**
   * Notes a write, with the way to take it back if the process crashes before it.
   *
   * @param words what follows "before it", such as "forced /data/log"
   */
  void wrote(String words, Runnable undo);
}
