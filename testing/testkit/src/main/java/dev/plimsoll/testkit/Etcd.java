package dev.plimsoll.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.testkit.tools.Child;
import dev.plimsoll.testkit.tools.Programs;
import dev.plimsoll.testkit.tools.Scratch;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A real etcd cluster on loopback, which a test can write to, break and mend. Its methods talk to
 * the first member that is running, through etcd's own JSON gateway or etcdctl, so what they return
 * owes nothing to Plimsoll. They throw {@link IllegalStateException} when etcd refuses.
 */
public final class Etcd implements AutoCloseable {
  private static final Pattern REVISION = Pattern.compile("\"revision\":\\s*\"(\\d+)\"");
  private static final Pattern KEY_VALUE =
      Pattern.compile("\\{\"key\":\\s*\"([^\"]*)\"[^}]*?(?:\"value\":\\s*\"([^\"]*)\"[^}]*)?}");

  private final Scratch scratch = Scratch.create();
  private final HttpClient http = Http.client().build();
  private final List<Member> members = new ArrayList<>();
  private final List<String> flags;
  private final boolean tls;

  private static final class Member {
    final String name;
    final String clientUrl = "http://127.0.0.1:" + Scratch.freePort();
    final String tlsUrl = "https://127.0.0.1:" + Scratch.freePort();
    final String peerUrl = "http://127.0.0.1:" + Scratch.freePort();
    @Nullable Child process;

    Member(String name) {
      this.name = name;
    }
  }

  private Etcd(Builder builder) {
    flags = List.copyOf(builder.flags);
    tls = builder.tls;
    IntStream.range(0, builder.members).forEach(i -> members.add(new Member("m" + i)));
  }

  /** Returns a builder for one member with etcd's defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Describes a cluster to start. */
  public static final class Builder {
    private final List<String> flags = new ArrayList<>();
    private int members = 1;
    private boolean tls;

    private Builder() {}

    /** Sets the number of members. */
    public Builder members(int count) {
      members = count;
      return this;
    }

    /** Adds a flag for every member, such as {@code --quota-backend-bytes=16777216}. */
    public Builder flag(String flag) {
      flags.add(flag);
      return this;
    }

    /** Makes {@link Etcd#endpoint} need TLS and a client certificate that the authority signed. */
    public Builder mutualTls(Path certificate, Path key, Path authority) {
      tls = true;
      flags.addAll(
          List.of(
              "--cert-file=" + certificate,
              "--key-file=" + key,
              "--trusted-ca-file=" + authority,
              "--client-cert-auth"));
      return this;
    }

    /** Starts the cluster and waits until it serves. */
    public Etcd start() {
      Etcd etcd = new Etcd(this);
      try {
        etcd.start();
        return etcd;
      } catch (RuntimeException e) {
        etcd.close();
        throw e;
      }
    }
  }

  /** Returns the first member's client URL. */
  public String endpoint() {
    return endpoint(0);
  }

  /** Returns a member's client URL, which stays the same across restarts. */
  public String endpoint(int member) {
    return tls ? members.get(member).tlsUrl : members.get(member).clientUrl;
  }

  /** Returns a member's database file. */
  public Path database(int member) {
    return dataFolder(members.get(member)).resolve("member/snap/db");
  }

  /** Kills a member, as a crash would. */
  public void stop(int member) {
    Member stopping = members.get(member);
    if (stopping.process != null) {
      stopping.process.close();
      stopping.process = null;
    }
  }

  /** Starts every member that is not running, with its data, and waits until they serve. */
  public void start() {
    List<Member> stopped = members.stream().filter(member -> member.process == null).toList();
    for (Member member : stopped) {
      List<String> command = new ArrayList<>(List.of(Programs.require("etcd")));
      command.addAll(identity(member));
      command.add("--listen-peer-urls=" + member.peerUrl);
      command.add("--listen-client-urls=" + member.clientUrl + (tls ? "," + member.tlsUrl : ""));
      command.add("--advertise-client-urls=" + (tls ? member.tlsUrl : member.clientUrl));
      command.addAll(List.of("--heartbeat-interval=50", "--election-timeout=500"));
      command.addAll(flags);
      member.process = Child.start(command, scratch.path(member.name + ".log"));
    }
    for (Member member : stopped) {
      requireNonNull(member.process)
          .awaitReady(
              () ->
                  Http.send(
                      http, HttpRequest.newBuilder(URI.create(member.clientUrl + "/health"))));
    }
  }

  /** Kills every member and starts them again on the same ports from a snapshot. Needs etcdctl. */
  public void restore(Path snapshot) {
    IntStream.range(0, members.size()).forEach(this::stop);
    // etcd 3.6 moved the command to etcdutl, which is installed beside etcdctl.
    Path etcdctl = Path.of(Programs.require("etcdctl"));
    Path tool =
        Files.isExecutable(etcdctl.resolveSibling("etcdutl"))
            ? etcdctl.resolveSibling("etcdutl")
            : etcdctl;
    for (Member member : members) {
      Scratch.delete(dataFolder(member));
      List<String> command =
          new ArrayList<>(List.of(tool.toString(), "snapshot", "restore", snapshot.toString()));
      command.addAll(identity(member));
      Child.run(command, "", Duration.ofMinutes(2));
    }
    start();
  }

  /** Writes a value of this many bytes, and returns the new revision. */
  public long put(String key, int valueBytes) {
    return put(key.getBytes(UTF_8), new byte[valueBytes]);
  }

  /** Writes a value, and returns the new revision. */
  public long put(byte[] key, byte[] value) {
    return revisionOf(
        call("kv/put", "{\"key\":\"" + base64(key) + "\",\"value\":\"" + base64(value) + "\"}"));
  }

  /** Deletes a key, and returns the revision after. */
  public long delete(String key) {
    return revisionOf(call("kv/deleterange", "{\"key\":\"" + base64(key.getBytes(UTF_8)) + "\"}"));
  }

  /** Returns the current revision. */
  public long revision() {
    return revisionOf(call("kv/range", "{\"key\":\"AA==\"}"));
  }

  /** Discards all history, and waits until it is gone. */
  public void compact() {
    call("kv/compaction", "{\"revision\":" + revision() + ",\"physical\":true}");
  }

  /**
   * Returns the size of every value, by etcdctl. A key is given with one character for each byte.
   */
  public Map<String, Integer> sizes() {
    Map<String, Integer> sizes = new TreeMap<>();
    Base64.Decoder decoder = Base64.getDecoder();
    KEY_VALUE
        .matcher(etcdctl("get", "", "--from-key", "--write-out=json"))
        .results()
        .forEach(
            match ->
                sizes.put(
                    new String(decoder.decode(match.group(1)), ISO_8859_1),
                    decoder.decode(requireNonNullElse(match.group(2), "")).length));
    return sizes;
  }

  /** Runs etcdctl against this cluster, and returns what it printed. */
  public String etcdctl(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.require("etcdctl"),
                "--endpoints=" + running().clientUrl,
                "--command-timeout=1m"));
    command.addAll(List.of(arguments));
    return Child.run(command, "", Duration.ofMinutes(2));
  }

  /** Kills every member and deletes its data. */
  @Override
  public void close() {
    IntStream.range(0, members.size()).forEach(this::stop);
    scratch.close();
  }

  private List<String> identity(Member member) {
    return List.of(
        "--name=" + member.name,
        "--data-dir=" + dataFolder(member),
        "--initial-advertise-peer-urls=" + member.peerUrl,
        "--initial-cluster="
            + members.stream().map(m -> m.name + "=" + m.peerUrl).collect(joining(",")));
  }

  private Path dataFolder(Member member) {
    return scratch.path(member.name);
  }

  private Member running() {
    return members.stream()
        .filter(member -> member.process != null)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("every member is stopped"));
  }

  private String call(String method, String json) {
    return Http.send(
        http,
        HttpRequest.newBuilder(URI.create(running().clientUrl + "/v3/" + method))
            .POST(HttpRequest.BodyPublishers.ofString(json)));
  }

  private static long revisionOf(String reply) {
    return Long.parseLong(REVISION.matcher(reply).results().findFirst().orElseThrow().group(1));
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }
}
