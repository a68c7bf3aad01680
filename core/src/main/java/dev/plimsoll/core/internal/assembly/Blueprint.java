package dev.plimsoll.core.internal.assembly;

import dev.plimsoll.core.internal.loading.Plugins;
import dev.plimsoll.core.internal.settings.SettingLayers;
import dev.plimsoll.spi.storage.KeyLayout;
import java.time.Clock;
import java.util.Optional;

/**
 * All that a host has said about the Plimsoll that it wants.
 *
 * @param hostLayout the layout of keys, if the host reports on storage itself
 */
public record Blueprint(
    Plugins plugins, SettingLayers settings, Optional<KeyLayout> hostLayout, Clock clock) {}
