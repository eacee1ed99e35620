package dev.beforehand.harness.cli;

import dev.beforehand.harness.Experiment;

/** A command that makes seeded searches, which an executor can build again from the arguments. */
interface SearchCommand {
  /** The experiment of one of the command's searches, counted from 0. */
  Experiment experiment(int search);
}
