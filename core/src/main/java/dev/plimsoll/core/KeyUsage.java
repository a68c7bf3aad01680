package dev.plimsoll.core;

import dev.plimsoll.spi.storage.StoredKey;

/** What one key takes up. Core implements it; methods may be added. */
public interface KeyUsage extends StoredKey {}
