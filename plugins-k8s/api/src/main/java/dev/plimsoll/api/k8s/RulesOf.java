package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.List;

/**
 * Asks for the rules that plugins add to a forecast. Provide one with {@link
 * ResolverProvider#rule}.
 *
 * @param scenario what is about to be played out
 */
public record RulesOf(Scenario scenario) implements Question<List<SimulationRule>> {}
