package dev.plimsoll.core.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.testkit.FakeStore;
import dev.plimsoll.testkit.StorageStatsContract;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FakeStoreTest extends StorageStatsContract {
  private final FakeStore store = new FakeStore();

  @Override
  protected Plugin plugin() {
    return store;
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of();
  }

  @Override
  protected void put(String key, int valueBytes) {
    store.put(key, valueBytes);
  }

  @Override
  protected void delete(String key) {
    store.delete(key);
  }

  @Override
  protected void breakStore() {
    store.fail(Rules.outage());
  }

  @Test
  void aHostHearsOfWhatItMissedOnRecovery() {
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(store).start()) {
      breakStore();
      store.put("/pods/a", 10);
      assertThat(plimsoll.storage().of("pods").valueBytes()).isZero();
      store.recover();
      assertThat(plimsoll.storage().of("pods").valueBytes()).isEqualTo(10);
    }
  }
}
