package dev.plimsoll.spi.feed;

import dev.plimsoll.spi.resolver.Question;

/**
 * Asks how objects of one kind relate to pods. To add a kind to the feed, answer this for that kind
 * and pass for all others.
 *
 * @param kind as a subscriber names it, such as {@code Deployment}
 */
public record RelationOf(String kind) implements Question<PodRelation> {}
