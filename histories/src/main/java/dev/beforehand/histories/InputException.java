package dev.beforehand.histories;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.stream.Collectors;

/** Something that the user supplied is wrong. The message says what and where, for the user. */
public final class InputException extends RuntimeException {
  private boolean hasLine;

  public InputException(String message) {
    super(message);
  }

  public InputException(String file, long line, String problem) {
    super(file + ":" + line + ": " + problem);
    hasLine = true;
  }

  /** A file could not be read or written. */
  public InputException(String file, IOException cause) {
    super(file + ": " + reason(cause), cause);
  }

  /** A name that is not among those {@code known}, as in "unknown fault 'lose'". */
  public static InputException unknown(String what, String name, Collection<?> known) {
    String choices = known.stream().map(String::valueOf).collect(Collectors.joining(", "));
    return new InputException("unknown " + what + " '" + name + "'; choose from " + choices);
  }

  /**
   * This problem with the file and line in front, unless it has them. Code that parses one value
   * throws without them, and the reader of the file adds them.
   */
  public InputException at(String file, long line) {
    return hasLine ? this : new InputException(file, line, String.valueOf(getMessage()));
  }

  private static String reason(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return "no such file";
    }
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (cause instanceof FileAlreadyExistsException) {
      return cause.getMessage() + " is in the way";
    }
    if (cause instanceof FileSystemException failure && failure.getReason() != null) {
      return failure.getReason();
    }
    return String.valueOf(cause.getMessage());
  }
}
