package dev.plimsoll.core.internal.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.spi.storage.KeyPlace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Gives keys equal hashes, so that only comparing their bytes can tell them apart. */
class KeyTableTest {
  private static final int HASH = 42;

  /** Keys that differ in one byte, which may lie anywhere in the head or the tail. */
  @Property(seed = "5", tries = 200)
  void nearlyEqualKeysStayApartAndReadBackWhole(@ForAll Random random) {
    Tallies tallies =
        new Tallies(key -> KeyPlace.of("r", key.length > 0 ? "ns" + key[0] : ""), false);
    KeyTable table = new KeyTable(tallies);
    Map<String, Integer> addresses = new HashMap<>();
    int usualLength = 1 + random.nextInt(random.nextBoolean() ? 80 : 600);
    for (int step = 0; step < 150; step++) {
      byte[] key = new byte[usualLength + random.nextInt(2)];
      key[random.nextInt(key.length)] = (byte) random.nextInt(2);
      int address = table.find(key, HASH);
      assertThat(address)
          .isEqualTo(addresses.getOrDefault(new String(key, UTF_8), KeyTable.ABSENT));
      if (address == KeyTable.ABSENT) {
        addresses.put(new String(key, UTF_8), table.add(key, HASH, tallies.classify(key)));
      } else if (random.nextBoolean()) {
        table.remove(address);
        addresses.remove(new String(key, UTF_8));
      }
    }
    addresses.forEach(
        (key, address) -> {
          byte[] prefix = new byte[random.nextInt(usualLength + 3)];
          assertThat(table.key(address)).isEqualTo(key.getBytes(UTF_8));
          assertThat(table.keyStartsWith(address, prefix))
              .isEqualTo(key.startsWith(new String(prefix, UTF_8)));
        });
  }

  @Test
  void keysOfEveryLengthOutliveCompacting() {
    Tallies tallies = new Tallies(key -> KeyPlace.OTHER, false);
    KeyTable table = new KeyTable(tallies);
    List<byte[]> keys =
        IntStream.of(0, 1, 15, 16, 17, 254, 255, 256, 300_000, 2).mapToObj(byte[]::new).toList();
    keys.forEach(key -> table.set(table.add(key, HASH, tallies.classify(key)), key.length, 0));

    table.remove(table.find(new byte[16], HASH));
    table.compact();

    assertThat(table.find(new byte[16], HASH)).isEqualTo(KeyTable.ABSENT);
    assertThat(keys)
        .filteredOn(key -> key.length != 16)
        .allSatisfy(key -> assertThat(table.revision(table.find(key, HASH))).isEqualTo(key.length));
  }

  /** Few homes, at both ends, make long runs that wrap round. Wide addresses leave no tag. */
  @Property(seed = "4", tries = 100)
  void theIndexFindsWhatIsLeftAfterAnyRemovals(@ForAll Random random) {
    Map<Integer, Integer> hashes = new HashMap<>();
    KeyIndex index = new KeyIndex(hashes::get, 0);
    int spacing = 1 << random.nextInt(26);
    for (int step = 0; step < 300; step++) {
      int address = random.nextInt(1 + Math.min(step, 40)) * spacing;
      if (hashes.containsKey(address)) {
        index.remove(hashes.remove(address), address);
      } else {
        hashes.put(address, (random.nextInt(9) - 6) << 27 | random.nextInt(1 << 16));
        index.add(hashes.get(address), address);
      }
      hashes.forEach((left, hash) -> assertThat(search(index, hash, left)).isEqualTo(left));
    }
  }

  private static int search(KeyIndex index, int hash, int address) {
    int slot = index.seek(index.home(hash), hash);
    while (index.addressAt(slot) != address && index.addressAt(slot) != KeyTable.ABSENT) {
      slot = index.seek(index.next(slot), hash);
    }
    return index.addressAt(slot);
  }
}
