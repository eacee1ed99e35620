package dev.beforehand.threads;

import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * A provider for SLF4J 2 that puts a node's lines into reports, and drops all others. The system
 * property {@code slf4j.provider} chooses it.
 */
public final class ReportLogging implements SLF4JServiceProvider {
  private final ILoggerFactory loggers =
      (ILoggerFactory) Slf4jBridge.loggerFactory(ILoggerFactory.class);
  private final IMarkerFactory markers = new BasicMarkerFactory();

  @Override
  public ILoggerFactory getLoggerFactory() {
    return loggers;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return markers;
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return new NOPMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  @Override
  public void initialize() {}
}
