package dev.plimsoll.core.internal.branch;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Subscription;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Notes for a watch which changes could alter each read, and then makes the read. */
record NotingLister(AnswerWatch<?> watch, TypeReaders type, Lister lister) implements Lister {
  private Lister after(Object key) {
    try {
      type.listen();
    } catch (PlimsollException e) {
      watch.note(type, TypeReaders.Whole.UNREADABLE);
      throw e;
    }
    watch.note(type, key);
    return lister;
  }

  @Override
  public Lister start() {
    lister.start();
    return this;
  }

  @Override
  public SourceStatus status() {
    return lister.status();
  }

  /** The namespace is ignored if the type is cluster-scoped. */
  @Override
  public Optional<KubeObject> get(String namespace, String name) {
    after(new TypeReaders.Name("", name));
    return after(new TypeReaders.Name(namespace, name)).get(namespace, name);
  }

  @Override
  public List<KubeObject> all() {
    return after(TypeReaders.Whole.EVERY_OBJECT).all();
  }

  /** Any one label that the selector requires is on all that it selects. */
  @Override
  public List<KubeObject> select(String namespace, LabelSelector selector) {
    selector.requiredLabels().entrySet().stream()
        .filter(label -> !label.getValue().isEmpty())
        .min(Map.Entry.comparingByKey())
        .ifPresentOrElse(
            label ->
                label
                    .getValue()
                    .forEach(
                        value -> after(new TypeReaders.Label(namespace, label.getKey(), value))),
            () -> after(new TypeReaders.InNamespace(namespace)));
    return lister.select(namespace, selector);
  }

  @Override
  public <K> List<KubeObject> by(Index<K> index, K key) {
    return after(type.under(index, key, TypeReaders.Aspect.CONTENT)).by(index, key);
  }

  @Override
  public <K> int count(Index<K> index, K key) {
    return after(type.under(index, key, TypeReaders.Aspect.NUMBER)).count(index, key);
  }

  /** A no is undone by any object that comes, but a yes only by the last that goes. */
  @Override
  public <K> boolean has(Index<K> index, K key) {
    return after(type.under(index, key, TypeReaders.Aspect.PRESENCE)).has(index, key)
        || count(index, key) > 0;
  }

  @Override
  public Subscription listen(Listener listener) {
    return after(TypeReaders.Whole.EVERY_OBJECT).listen(listener);
  }
}
