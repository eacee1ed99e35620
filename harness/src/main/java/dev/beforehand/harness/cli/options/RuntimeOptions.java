package dev.beforehand.harness.cli.options;

import dev.beforehand.harness.Runtimes;
import dev.beforehand.histories.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a protocol runs. */
public final class RuntimeOptions {
  @Option(
      names = "--runtime",
      paramLabel = "sim|tcp|docker",
      description =
          "The simulator, processes on this machine, or containers (default ${DEFAULT-VALUE}).")
  private String name = Runtimes.SIMULATOR.name();

  @Option(
      names = "--toxiproxy",
      paramLabel = "HOST:PORT",
      description = "For tcp: use this running Toxiproxy, and start none.")
  private @Nullable String address;

  @Option(
      names = "--toxiproxy-server",
      paramLabel = "FILE",
      description = "For tcp: the Toxiproxy to start (default: toxiproxy-server on the PATH).")
  private @Nullable Path server;

  @Option(
      names = "--java-image",
      paramLabel = "IMAGE",
      description = "For docker: the processes' image (default: Eclipse Temurin's).")
  private @Nullable String javaImage;

  @Option(
      names = "--toxiproxy-image",
      paramLabel = "IMAGE",
      description = "For docker: Toxiproxy's image (default: Shopify's).")
  private @Nullable String toxiproxyImage;

  /** The runtime that was asked for. A setting that it would ignore is refused. */
  public Runtimes runtime() {
    Runtimes chosen =
        switch (name.strip().toLowerCase(Locale.ROOT)) {
          case "sim" -> Runtimes.SIMULATOR;
          case "tcp" -> new Runtimes.Tcp(address, server);
          case "docker" -> docker();
          default -> throw InputException.unknown("runtime", name, List.of("sim", "tcp", "docker"));
        };
    if ((address != null || server != null) && !(chosen instanceof Runtimes.Tcp)) {
      throw new InputException("--toxiproxy and --toxiproxy-server need --runtime tcp");
    }
    if (address != null && server != null) {
      throw new InputException("give --toxiproxy or --toxiproxy-server, not both");
    }
    if ((javaImage != null || toxiproxyImage != null) && !(chosen instanceof Runtimes.Docker)) {
      throw new InputException("--java-image and --toxiproxy-image need --runtime docker");
    }
    return chosen;
  }

  private Runtimes docker() {
    Runtimes.Docker usual = Runtimes.docker();
    return new Runtimes.Docker(
        Objects.requireNonNullElse(javaImage, usual.javaImage()),
        Objects.requireNonNullElse(toxiproxyImage, usual.toxiproxyImage()));
  }
}
