package dev.beforehand.harness;

import dev.beforehand.faults.Runner;
import dev.beforehand.faults.sim.Simulator;

/** The runtimes that a search can use. */
public interface Runtimes {
  /** The simulator. */
  Runtimes SIMULATOR =
      new Runtimes() {
        @Override
        public String name() {
          return "sim";
        }

        @Override
        public Runner open(Subject subject, int nodes) {
          return new Simulator(subject.step(nodes));
        }
      };

  /** The name on the command line. */
  String name();

  /** Starts whatever the runtime needs to run this subject. The caller closes it. */
  Runner open(Subject subject, int nodes);
}
