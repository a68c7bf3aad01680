package com.example.podlogs;

import dev.plimsoll.spi.resolver.Question;
import java.util.Map;

/**
 * Asks how many bytes of logs the pods with each value of a label have on this node.
 *
 * @param label such as {@code app} or {@code team}
 */
public record LogsByLabel(String label) implements Question<Map<String, Long>> {}
