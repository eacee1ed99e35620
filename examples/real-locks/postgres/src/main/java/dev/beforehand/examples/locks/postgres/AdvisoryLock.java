package dev.beforehand.examples.locks.postgres;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** A session-level advisory lock. It has neither a lease nor a fencing token. */
public final class AdvisoryLock implements LockClient {
  private final Connection database;
  private final String lock;

  public AdvisoryLock(ClientSetup setup) throws SQLException {
    lock = setup.lock();
    database =
        DriverManager.getConnection("jdbc:postgresql://" + setup.server() + "/postgres?user=test");
  }

  @Override
  public Optional<Grant> tryAcquire(Duration wait) throws SQLException {
    return ask("SELECT pg_try_advisory_lock(hashtextextended(?, 0))")
        ? Optional.of(Grant.whileConnected())
        : Optional.empty();
  }

  @Override
  public void release() throws SQLException {
    ask("SELECT pg_advisory_unlock(hashtextextended(?, 0))");
  }

  @Override
  public void close() throws SQLException {
    database.abort(Runnable::run);
  }

  private boolean ask(String query) throws SQLException {
    try (PreparedStatement statement = database.prepareStatement(query)) {
      statement.setString(1, lock);
      try (ResultSet answer = statement.executeQuery()) {
        return answer.next() && answer.getBoolean(1);
      }
    }
  }
}
