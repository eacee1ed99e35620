package dev.beforehand.faults.toxiproxy;

import eu.rekawek.toxiproxy.model.ToxicDirection;

/** One way through a proxy. */
public enum ProxyDirection {
  /** From the side that connects. */
  UPSTREAM,
  /** Back to the side that connects. */
  DOWNSTREAM;

  ToxicDirection stream() {
    return ToxicDirection.valueOf(name());
  }
}
