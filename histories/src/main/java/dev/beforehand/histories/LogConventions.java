package dev.beforehand.histories;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The fields that logging conventions define: those of the Elastic Common Schema, OpenTelemetry,
 * Logstash, GELF, Log4j, Python, Bunyan, Pino, Zap and Serilog. None of them names a lock or tells
 * an outcome. A field that is missing here is only doubted more.
 */
public enum LogConventions {
  /** Where the code ran. */
  PLACE(
      "host(name|ip|id)?|node(name)?|(k8s|kubernetes)?pod(name|id|uid)?|container(name|id)|"
          + "serviceinstanceid|servicenodename|(process)?pid|processid"),
  THREAD("(process)?thread(name|id)?|tid|goroutine"),
  TIME("(observed)?time(stamp|unixnano|millis)?|ts|asctime|created|instant(epochsecond)?"),
  /** Who logged the line, and as part of what. */
  SOURCE(
      "(log)?level(name|no|value)?|severity(text|number)?|(log)?logger(name|fqcn)?|"
          + "caller(classname|methodname|filename|linenumber)?|logorigin.+|funcname|lineno|"
          + "service(name|version|environment)?|eventdataset|ecsversion|threadpriority|endofbatch|"
          + "(trace|span)id|traceflags");

  private static final Pattern SEPARATORS = Pattern.compile("^(?:mdc|resource)\\.|[@._-]");

  @SuppressWarnings("ImmutableEnumChecker") // A pattern is immutable.
  private final Pattern names;

  LogConventions(String names) {
    this.names = Pattern.compile(names);
  }

  /** Whether the path is of this kind, whatever its letter case and separators. */
  public boolean has(String path) {
    return names
        .matcher(SEPARATORS.matcher(path.toLowerCase(Locale.ROOT)).replaceAll(""))
        .matches();
  }

  /** Whether the path is of any kind, and cannot well be anything else. */
  public static boolean define(String path) {
    // A node may also be ZooKeeper's, which is a lock, and whether it was created is an outcome.
    return !path.matches("(?i)(mdc\\.)?(node|created)")
        && (PLACE.has(path) || THREAD.has(path) || TIME.has(path) || SOURCE.has(path));
  }
}
