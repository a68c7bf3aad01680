package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.List;

/**
 * Asks which stored objects could be deleted. To add a rule, provide it with {@link
 * ResolverProvider#rule}. An object that several rules name counts for the first of them.
 *
 * @param keep how many of the newest to keep, where objects are a history; at least 1
 */
public record WasteOf(int keep) implements Question<List<Waste>> {}
