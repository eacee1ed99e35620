package dev.beforehand.faults.services.session;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest {
  @ParameterizedTest
  @CsvSource({
    "lost redis://me:hunter2@host, lost redis://…@host",
    "bad url ?password=hunter2, bad url ?password= …",
    "redis-server --requirepass hunter2 did not start, redis-server --requirepass …",
    "redis-server --masterauth hunter2, redis-server --masterauth …",
    "a one-pass scan was refused, a one-pass scan was refused"
  })
  void aMessageLosesItsCredentialAndNoMore(String message, String kept) {
    assertThat(Credentials.removeFrom(message)).isEqualTo(kept);
  }
}
