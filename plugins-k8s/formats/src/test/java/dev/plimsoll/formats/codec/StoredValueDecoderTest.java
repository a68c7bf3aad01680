package dev.plimsoll.formats.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StoredValue;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredValueDecoderTest {
  private static final ResourceKind POD = new ResourceKind("", "v1", "Pod");
  private static final Projection NAME = Projection.of("metadata.name");

  private static StoredValue decode(byte[] value, Projection fields) {
    return new StoredValueDecoder(fields).decode(new byte[0], KeyPlace.OTHER, Bytes.of(value), 7);
  }

  private static ByteString message(int number, UnknownFieldSet.Field field) {
    return UnknownFieldSet.newBuilder().addField(number, field).build().toByteString();
  }

  private static ByteString message(String type, String name, ByteString content) {
    return message(Schema.message(type).field(name).number(), Specimen.delimited(content));
  }

  private static byte[] enveloped(ResourceKind kind, ByteString message) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Envelope(kind, Bytes.of(message.toByteArray())).toBytes().writeTo(out);
    return out.toByteArray();
  }

  /** Returns a pod whose spec has a field that no Kubernetes has yet. */
  private static ByteString podOfTheFuture() {
    ByteString name = message("meta.v1.ObjectMeta", "name", ByteString.copyFromUtf8("web"));
    ByteString node = message("core.v1.PodSpec", "nodeName", ByteString.copyFromUtf8("here"));
    return message("core.v1.Pod", "metadata", name)
        .concat(message("core.v1.Pod", "spec", node.concat(message(999, Specimen.number(3)))));
  }

  private static List<Value> list(byte[] page, Projection fields) throws IOException {
    List<Value> items = new ArrayList<>();
    ProtobufList.read(
        new BufferedInputStream(new ByteArrayInputStream(page)), fields, head -> {}, items::add);
    return items;
  }

  private static byte[] page(String version) throws IOException {
    return enveloped(
        new ResourceKind("", version, "PodList"),
        message("core.v1.PodList", "metadata", ByteString.EMPTY)
            .concat(message("core.v1.PodList", "items", podOfTheFuture())));
  }

  @Test
  void aStoredFieldThatIsNotKnownIsKeptUnderItsNumber() throws IOException {
    byte[] pod = enveloped(POD, podOfTheFuture());

    assertThat(decode(pod, Projection.of("spec")).object().get("spec").json())
        .hasValue(Map.of("nodeName", "here", "#999", List.of(3)));
    assertThat(decode(pod, Projection.of("spec.nodeName")).object().get("spec").json())
        .hasValue(Map.of("nodeName", "here"));
  }

  @Test
  void aKindThatIsNotKnownStillHasItsMetadata() throws IOException {
    StoredValue route =
        decode(
            enveloped(new ResourceKind("route.openshift.io", "v1", "Route"), podOfTheFuture()),
            NAME);

    assertThat(route.object().json()).hasValue(Map.of("metadata", Map.of("name", "web")));
    assertThat(route.fieldBytes()).containsOnlyKeys("metadata", "#2");
  }

  @Test
  void aListIsRefusedOnlyIfAFieldThatIsNotKnownCouldBeWanted() throws IOException {
    assertThat(list(page("v1"), Projection.of("spec.nodeName")))
        .extracting(pod -> pod.at("spec.nodeName").text())
        .containsExactly("here");
    for (String path : List.of("spec", "spec.newest")) {
      assertThatThrownBy(() -> list(page("v1"), Projection.of(path)))
          .isInstanceOf(UnknownFieldException.class);
    }
    assertThatThrownBy(() -> list(page("v2"), NAME)).isInstanceOf(UnknownFieldException.class);
  }

  @Test
  void aListThatIsCutShortIsNeverAShorterList() throws IOException {
    byte[] page = page("v1");
    // The last four bytes are two empty fields of the envelope.
    for (int length = 0; length < page.length - 4; length++) {
      byte[] cut = Arrays.copyOf(page, length);
      assertThatThrownBy(() -> list(cut, NAME)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void everyByteOfJsonIsUnderOneField() {
    String json =
        "{\"data\":\"é\",\"metadata\":{\"labels\":{\"a\":\"b\"},\"name\":\"n\"},\"size\":12}\n";

    assertThat(decode(json.getBytes(UTF_8), NAME).fieldBytes())
        .isEqualTo(Map.of("data", 11, "metadata", 25, "metadata.labels", 18, "size", 10));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "12345", "[]", "{\"a\": ", "k8s\0", "k8s\0\22\177short", "plain text"})
  void whatIsNoObjectIsUndecodable(String text) {
    StoredValue value = decode(text.getBytes(UTF_8), Projection.ALL);

    assertThat(value.form()).isEqualTo(StoredValue.Form.UNDECODABLE);
    assertThat(value.valueBytes()).isEqualTo(text.length());
    assertThat(value.object().isPresent()).isFalse();
    assertThat(value.fieldBytes()).isEmpty();
  }

  @Test
  void damageNeverThrows() throws IOException {
    byte[] cbor =
        HexFormat.of()
            .parseHex("d9d9f7a2486d65746164617461a1446e616d654161416282fb400400000000000001");
    byte[] json = "{\"metadata\":{\"name\":\"a\"},\"b\":[2.5e1,1]}".getBytes(UTF_8);
    ResourceKind event = new ResourceKind("", "v1", "Event");
    Random random = new Random(1);
    StoredValueDecoder decoder = new StoredValueDecoder(Projection.ALL);
    Set<StoredValue.Form> forms = new HashSet<>();
    for (byte[] sound :
        List.of(Specimen.FULL.stored(POD, "a"), Specimen.FULL.stored(event, "a"), cbor, json)) {
      assertThat(decode(sound, NAME).object().at("metadata.name").text()).isNotEmpty();
      for (int i = 0; i < 2_000; i++) {
        byte[] damaged = sound.clone();
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
        StoredValue value = decoder.decode(new byte[0], KeyPlace.OTHER, Bytes.of(damaged), 1);
        forms.add(value.form());
        assertThat(value.fieldBytes().values().stream().mapToInt(bytes -> bytes).sum())
            .isLessThanOrEqualTo(damaged.length);
      }
    }

    assertThat(forms)
        .containsExactlyInAnyOrder(StoredValue.Form.OBJECT, StoredValue.Form.UNDECODABLE);
  }
}
