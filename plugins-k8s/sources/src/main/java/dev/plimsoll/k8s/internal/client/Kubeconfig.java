package dev.plimsoll.k8s.internal.client;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Value;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * One context of the kubeconfig files, with its cluster and its user. As in kubectl, files in the
 * list may be missing, and the first file to define a name wins.
 */
record Kubeconfig(String contextName, String namespace, Entry cluster, Entry user) {
  private static final LoadSettings YAML =
      LoadSettings.builder()
          .setSchema(new CoreSchema())
          .setAllowDuplicateKeys(true)
          .setMaxAliasesForCollections(10_000)
          .setCodePointLimit(64 << 20)
          .build();

  /** Part of a file. Its paths are relative to that file. An empty field counts as missing. */
  record Entry(Path file, Value fields) {
    Entry get(String field) {
      return new Entry(file, fields.get(field));
    }

    boolean has(String field) {
      return fields.get(field).json().filter(value -> !value.equals("")).isPresent();
    }

    Optional<String> text(String field) {
      return Optional.of(fields.get(field).text()).filter(text -> !text.isEmpty());
    }

    String required(String field) {
      return text(field).orElseThrow(() -> invalid("needs " + field));
    }

    List<String> texts(String field) {
      return fields.get(field).elements().stream().map(Value::text).toList();
    }

    Optional<Path> path(String field) {
      return text(field).map(file.toAbsolutePath()::resolveSibling);
    }

    /** Returns the PEM text in the file that a field names, or in its twin that ends in -data. */
    Optional<String> pem(String field, Login login) {
      String inline = field + "-data";
      if (has(field) && has(inline)) {
        throw invalid("has both " + field + " and " + inline);
      }
      try {
        return text(inline)
            .map(data -> new String(Base64.getDecoder().decode(data.replaceAll("\\R", "")), UTF_8))
            .or(() -> path(field).map(login::read));
      } catch (IllegalArgumentException e) {
        throw get(inline).invalid("is not base64");
      }
    }

    PlimsollException invalid(String problem) {
      return new PlimsollException(INVALID_INPUT, file + ": " + fields + " " + problem);
    }
  }

  /** Reads the files, and picks the named context or else the current one. */
  static Kubeconfig read(List<Path> paths, Optional<String> wanted) {
    List<Entry> files = paths.stream().filter(Files::exists).map(Kubeconfig::parse).toList();
    if (files.isEmpty()) {
      throw new PlimsollException(INVALID_INPUT, "cannot read " + names(paths) + ": no such file");
    }
    String name =
        wanted
            .or(
                () ->
                    files.stream()
                        .flatMap(file -> file.text("current-context").stream())
                        .findFirst())
            .orElseThrow(() -> lacks(paths, "current context; name one with --context"));
    Entry context =
        find(files, "context", name).orElseThrow(() -> lacks(paths, "context \"" + name + '"'));
    Entry cluster =
        find(files, "cluster", context.text("cluster").orElse(""))
            .filter(found -> found.has("server"))
            .orElseThrow(() -> lacks(paths, "server's URL for context \"" + name + '"'));
    String userName = context.text("user").orElse("");
    Optional<Entry> user = find(files, "user", userName);
    if (user.isEmpty() && !userName.isEmpty() && cluster.required("server").startsWith("https:")) {
      throw lacks(paths, "user \"" + userName + '"');
    }
    return new Kubeconfig(
        name,
        context.text("namespace").orElse(""),
        cluster,
        user.orElse(new Entry(context.file, Value.of(null))));
  }

  /** As in kubectl, an address without a scheme is plain HTTP. */
  String server() {
    String server = cluster.required("server");
    return server.contains("://") ? server : "http://" + server;
  }

  static String names(List<Path> paths) {
    return paths.stream().map(Path::toString).collect(joining(File.pathSeparator));
  }

  private static PlimsollException lacks(List<Path> paths, String what) {
    return new PlimsollException(INVALID_INPUT, names(paths) + " has no " + what);
  }

  private static Optional<Entry> find(List<Entry> files, String kind, String name) {
    for (Entry file : files) {
      Entry list = file.get(kind + "s");
      List<Value> named =
          list.fields.elements().stream()
              .filter(entry -> entry.get("name").text().equals(name))
              .toList();
      if (named.size() > 1) {
        throw list.invalid("has \"" + name + "\" more than once");
      }
      if (!named.isEmpty()) {
        return Optional.of(new Entry(file.file, named.get(0).get(kind)));
      }
    }
    return Optional.empty();
  }

  private static Entry parse(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      Iterator<Object> documents = new Load(YAML).loadAllFromInputStream(in).iterator();
      return new Entry(file, Value.of(documents.hasNext() ? documents.next() : null));
    } catch (IOException | RuntimeException e) {
      // The cause is dropped, since a parser quotes the line, which may be a credential.
      if (!Files.isReadable(file)) {
        throw new PlimsollException(INVALID_INPUT, file + " cannot be read: permission denied");
      }
      String line =
          e instanceof MarkedYamlEngineException marked
              ? marked
                  .getProblemMark()
                  .map(at -> " (see line " + (at.getLine() + 1) + ")")
                  .orElse("")
              : "";
      throw new PlimsollException(
          INVALID_INPUT,
          file + " is not a valid kubeconfig" + line + "; `kubectl config view` says why");
    }
  }
}
