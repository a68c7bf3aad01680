package dev.plimsoll.core;

import dev.plimsoll.spi.storage.StorageSummary;

/** A store's figures at one instant. Core implements it; methods may be added. */
public interface StorageReport extends StorageSummary {}
