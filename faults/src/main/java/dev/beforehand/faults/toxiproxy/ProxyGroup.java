package dev.beforehand.faults.toxiproxy;

import dev.beforehand.faults.live.HostPort;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The proxies of one run, each on a link between two numbered ends, and the faults on them. Several
 * threads may apply and heal faults, but not while a link is being opened or dropped.
 */
public final class ProxyGroup implements AutoCloseable {
  /** Selects links by the end that connects and the end that is connected to. */
  public interface LinkFilter {
    boolean covers(int from, int to);
  }

  private record ProxiedLink(int from, int to, TcpProxy proxy) {}

  private final Toxiproxy toxiproxy;
  private final List<ProxiedLink> links = new ArrayList<>();
  // For each fault in force, what applies it to one more link.
  private final List<Consumer<ProxiedLink>> faults = new CopyOnWriteArrayList<>();

  public ProxyGroup(Toxiproxy toxiproxy) {
    this.toxiproxy = toxiproxy;
  }

  /** Opens a link to the target, under the faults in force, and returns its proxy's address. */
  public HostPort open(int from, int to, HostPort target) {
    ProxiedLink link = new ProxiedLink(from, to, toxiproxy.createProxy(target));
    links.add(link);
    faults.forEach(fault -> fault.accept(link));
    return link.proxy().address();
  }

  /**
   * Begins a fault on some links, also those opened later, and returns what heals it on all.
   *
   * @param begin begins the fault on one proxy, and returns what heals it there
   */
  public Runnable apply(LinkFilter filter, Function<TcpProxy, Runnable> begin) {
    List<Runnable> heals = new ArrayList<>();
    Consumer<ProxiedLink> fault =
        link -> {
          if (filter.covers(link.from(), link.to())) {
            heals.add(begin.apply(link.proxy()));
          }
        };
    faults.add(fault);
    links.forEach(fault);
    return () -> {
      faults.remove(fault);
      heals.forEach(Runnable::run);
    };
  }

  public Stream<TcpProxy> proxies(LinkFilter filter) {
    return links.stream()
        .filter(link -> filter.covers(link.from(), link.to()))
        .map(ProxiedLink::proxy);
  }

  /** Deletes some links, with the bytes on them. */
  public void drop(LinkFilter filter) {
    proxies(filter).forEach(TcpProxy::close);
    links.removeIf(link -> link.proxy().isClosed());
  }

  @Override
  public void close() {
    try {
      drop((from, to) -> true);
    } catch (ToxiproxyException e) {
      // The run's history must not be lost. The next run, or closing Toxiproxy, will report this.
    }
  }
}
