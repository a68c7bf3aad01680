package dev.plimsoll.etcd.internal.live;

import dev.plimsoll.etcd.internal.EtcdSettings;
import dev.plimsoll.spi.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/**
 * How long etcd may take.
 *
 * @param dial to accept a connection, or to answer a call that takes it no work
 * @param request to answer any other call
 */
record Timeouts(Duration dial, Duration request) {
  static Timeouts of(Settings settings) {
    Duration request = settings.get(Settings.REQUEST_TIMEOUT);
    return new Timeouts(
        Collections.min(List.of(settings.get(EtcdSettings.DIAL_TIMEOUT), request)), request);
  }
}
