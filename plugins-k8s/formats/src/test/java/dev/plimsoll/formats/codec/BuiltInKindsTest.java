package dev.plimsoll.formats.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Has a real API server give every field of every kind as both protobuf and JSON. The objects are
 * put straight into its etcd, because it validates what it is sent but not what it reads.
 */
@RealServers({"etcd", "kube-apiserver"})
@Tag("rewrites")
class BuiltInKindsTest {
  private static final Path ZERO_VALUES = Path.of("src/build/zero-values.txt");
  private static final String ZERO_VALUES_HEADER =
      """
      # JSON usually leaves out an empty string, and keeps 0 and false. These are the other fields.
      # BuiltInKindsTest learns them from a real API server: mvn test -Drewrite -pl plugins-k8s/formats -am
      """;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Served(ResourceKind kind, Specimen specimen, byte[] protobuf, Value json) {
    @Override
    public String toString() {
      return specimen + " " + kind + " " + kind.version();
    }
  }

  private static final List<Served> SERVED = new ArrayList<>();

  @BeforeAll
  static void serveEveryKind(Etcd etcd) throws Exception {
    // A cache or a controller within the server would act on the objects, which make no sense.
    try (ApiServer api =
        ApiServer.start(etcd, "--watch-cache=false", "--enable-priority-and-fairness=false")) {
      HttpClient http = clientOf(api);
      String token =
          Files.readString(api.kubeconfig()).replaceFirst("(?s).*token: \"([^\"]+).*", "$1");
      for (ResourceType type : builtInTypes(api)) {
        String namespace = type.namespaced() ? "shop" : "";
        for (Specimen specimen : Specimen.values()) {
          String name = specimen.objectName();
          String folder = type.plural().equals("events") ? "events" : BuiltIns.folderOf(type);
          String key = Path.of("/registry", folder, namespace, name).toString();
          String path =
              Path.of(
                      pathOf(type.kind().apiVersion()),
                      type.namespaced() ? "namespaces/shop" : "",
                      type.plural(),
                      name)
                  .toString();
          etcd.put(key.getBytes(UTF_8), specimen.stored(type.kind(), namespace));
          HttpRequest request =
              HttpRequest.newBuilder(URI.create(api.url() + path))
                  .header("Authorization", "Bearer " + token)
                  .header("Accept", ProtobufList.MEDIA_TYPE)
                  .build();
          byte[] protobuf = http.send(request, HttpResponse.BodyHandlers.ofByteArray()).body();
          SERVED.add(new Served(type.kind(), specimen, protobuf, json(api.get(path))));
          etcd.delete(key);
        }
      }
    }
  }

  @Test
  void protobufDecodesToWhatJsonHas() {
    assumeFalse(Boolean.getBoolean("rewrite"), "the table is rebuilt only by the next build");
    assertThat(SERVED)
        .extracting(Served::kind)
        .filteredOn(kind -> kind.group().isEmpty())
        .hasSizeGreaterThan(40);
    assertThat(SERVED).hasSizeGreaterThan(150);
    Set<String> differences = new TreeSet<>();
    for (Served served : SERVED) {
      compare(served, decode(served, Projection.ALL), served.json, differences);
    }

    assertThat(differences).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kind",
        "metadata.labels.key",
        "metadata.annotations.other",
        "metadata.managedFields.time",
        "metadata.managedFields.fieldsV1.f:a",
        "spec.volumes.configMap.name",
        "spec.template.spec.containers.livenessProbe.httpGet.port",
        "spec.volumeClaimTemplates.kind",
        "status.conditions.absent",
        "data"
      })
  void aProjectionKeepsTheSameOfProtobufAsOfJson(String path) throws IOException {
    assumeFalse(Boolean.getBoolean("rewrite"), "the table is rebuilt only by the next build");
    Projection fields = Projection.of(path);
    Set<String> differences = new TreeSet<>();
    for (Served served : SERVED) {
      compare(
          served,
          decode(served, fields),
          Value.of(project(served.json.json().orElseThrow(), fields)),
          differences);
    }

    assertThat(differences).isEmpty();
  }

  @Test
  void theZeroValuesAreTheServers() throws IOException {
    Set<String> rules = new TreeSet<>();
    for (Served served : SERVED) {
      ByteArrayOutputStream message = new ByteArrayOutputStream();
      Envelope.open(Bytes.of(served.protobuf)).message().writeTo(message);
      learnZeroValues(
          Schema.of(served.kind).orElseThrow(),
          ByteString.copyFrom(message.toByteArray()),
          served.json,
          rules);
    }
    if (Boolean.getBoolean("rewrite")) {
      // What other versions of the server have taught stays.
      Files.readAllLines(ZERO_VALUES).stream()
          .filter(line -> line.matches("\\w.*"))
          .forEach(rules::add);
      Files.writeString(ZERO_VALUES, ZERO_VALUES_HEADER + String.join("\n", rules) + "\n");
    }

    assertThat(Files.readAllLines(ZERO_VALUES)).containsAll(rules);
  }

  private static void learnZeroValues(
      Schema.Message type, ByteString message, Value json, Set<String> rules) throws IOException {
    UnknownFieldSet sent = UnknownFieldSet.parseFrom(message);
    for (Schema.Field field : type.fields()) {
      List<ByteString> contents = sent.getField(field.number()).getLengthDelimitedList();
      Value member = json.get(field.name());
      if (field.shape() == Schema.Shape.MAP) {
        for (ByteString entry : isStructure(field) ? contents : List.<ByteString>of()) {
          ByteString value =
              UnknownFieldSet.parseFrom(entry).getField(2).getLengthDelimitedList().get(0);
          learnZeroValues(Schema.message(field.type()), value, member.get("key"), rules);
        }
      } else if (isStructure(field)) {
        for (int i = 0;
            i < contents.size() && (member.isPresent() || field.shape() == Schema.Shape.INLINE);
            i++) {
          Value nested =
              switch (field.shape()) {
                case INLINE -> json;
                case LIST -> member.elements().get(i);
                default -> member;
              };
          learnZeroValues(Schema.message(field.type()), contents.get(i), nested, rules);
        }
      } else if (!field.isMessage() && field.shape() != Schema.Shape.LIST) {
        if (contents.contains(ByteString.EMPTY) && member.isPresent()) {
          rules.add(type.name() + "." + field.name() + " kept");
        } else if (sent.getField(field.number()).getVarintList().contains(0L)
            && !member.isPresent()) {
          rules.add(type.name() + "." + field.name() + " omitted");
        }
      }
    }
  }

  private static boolean isStructure(Schema.Field field) {
    return Scalars.readerOf(field.type(), Projection.ALL) == null;
  }

  private static Value decode(Served served, Projection fields) {
    long revision = Long.parseLong(served.json.at("metadata.resourceVersion").text());
    return new StoredValueDecoder(fields)
        .decode(new byte[0], KeyPlace.OTHER, Bytes.of(served.protobuf), revision)
        .object();
  }

  private static Object project(Object json, Projection fields) {
    if (json instanceof Map<?, ?> members) {
      Map<Object, Object> kept = new HashMap<>();
      members.forEach(
          (name, member) -> {
            Projection wanted = fields.member((String) name);
            if (wanted != null) {
              kept.put(name, project(member, wanted));
            }
          });
      return kept;
    }
    return json instanceof List<?> elements
        ? elements.stream().map(element -> project(element, fields)).toList()
        : json;
  }

  /** As in {@link Value}, a null member counts as a missing one. */
  private static void compare(Served served, Value ours, Value theirs, Set<String> differences) {
    Object mine = ours.json().orElse(null);
    Object expected = theirs.json().orElse(null);
    if (mine instanceof Map && expected instanceof Map) {
      Stream.concat(ours.members().keySet().stream(), theirs.members().keySet().stream())
          .distinct()
          .forEach(name -> compare(served, ours.get(name), theirs.get(name), differences));
    } else if (mine instanceof List<?> list
        && expected instanceof List<?> other
        && list.size() == other.size()) {
      for (int i = 0; i < list.size(); i++) {
        compare(served, ours.elements().get(i), theirs.elements().get(i), differences);
      }
    } else if (!Objects.equals(mine, expected)) {
      differences.add("%s: %s is %.60s, not %.60s".formatted(served, theirs, mine, expected));
    }
  }

  /** Returns every version of every kind that is stored as protobuf. */
  private static List<ResourceType> builtInTypes(ApiServer api) throws IOException {
    List<String> versions = new ArrayList<>(List.of("v1"));
    for (Value group : json(api.get("/apis")).get("groups").elements()) {
      group
          .get("versions")
          .elements()
          .forEach(version -> versions.add(version.get("groupVersion").text()));
    }
    versions.removeAll(List.of("apiextensions.k8s.io/v1", "apiregistration.k8s.io/v1"));
    List<ResourceType> types = new ArrayList<>();
    for (String version : versions) {
      for (Value resource : json(api.get(pathOf(version))).get("resources").elements()) {
        if (resource.get("storageVersionHash").isPresent()) {
          ResourceKind kind = ResourceKind.parse(version, resource.get("kind").text());
          types.add(
              ResourceType.of(
                  kind, resource.get("name").text(), resource.get("namespaced").isTrue()));
        }
      }
    }
    return types;
  }

  private static String pathOf(String apiVersion) {
    return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
  }

  private static Value json(String text) throws IOException {
    return Value.of(TreeReader.readObject(Bytes.of(text.getBytes(UTF_8)), Projection.ALL));
  }

  private static HttpClient clientOf(ApiServer api) throws IOException, GeneralSecurityException {
    KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
    trusted.load(null, null);
    try (InputStream pem = Files.newInputStream(api.authority())) {
      trusted.setCertificateEntry(
          "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
    }
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(trusted);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    return HttpClient.newBuilder().sslContext(tls).build();
  }
}
