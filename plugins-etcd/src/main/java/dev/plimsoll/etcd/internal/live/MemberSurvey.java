package dev.plimsoll.etcd.internal.live;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

import com.google.protobuf.UnknownFieldSet;
import dev.plimsoll.etcd.internal.Alarms;
import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import io.etcd.jetcd.api.AlarmMember;
import io.etcd.jetcd.api.Member;
import io.etcd.jetcd.api.StatusResponse;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Asks a cluster for its members, their sizes, its quota and its alarms, as often as it is told to.
 *
 * <p>Each of those calls may fail without harm to the others. A member that does not answer is
 * listed without a size. If the members or the alarms cannot be listed, the last known ones stand.
 * One thread at a time may use it.
 */
final class MemberSurvey {
  private static final Logger LOG = System.getLogger(MemberSurvey.class.getName());

  // The numbers of two fields that etcd 3.6 added to its status, and that jetcd's message lacks.
  private static final int DB_SIZE_QUOTA = 12;
  private static final int DOWNGRADE_INFO = 13;

  private static final long DEFAULT_QUOTA_BYTES = 2L << 30;
  private static final int SURVEYS_PER_METRICS_READ = 20;

  /**
   * What one survey found.
   *
   * @param alarmsFailure why the alarms are not known to be current
   * @param compactedRevision a revision before which nothing is retained, or 0 if none is known
   */
  record Result(StoreFacts facts, Optional<String> alarmsFailure, long compactedRevision) {
    static final Result NONE = new Result(StoreFacts.NONE, Optional.empty(), 0);
  }

  private record Reply(Endpoint endpoint, StatusResponse status) {}

  private final Optional<Long> givenQuota;
  private List<Member> members = List.of();
  private List<AlarmMember> alarms = List.of();
  private Optional<Long> quotaFromMetrics = Optional.empty();
  private long compactedRevision;
  private @Nullable Connection lastConnection;
  private int surveysOnConnection;

  MemberSurvey(Optional<Long> givenQuota) {
    this.givenQuota = givenQuota;
  }

  Result take(Connection etcd) {
    if (!etcd.equals(lastConnection)) {
      // The cluster may have been restarted with another quota, or restored.
      lastConnection = etcd;
      surveysOnConnection = 0;
      compactedRevision = 0;
    }
    boolean isEtcd = attempt(etcd::backend).orElse(Backend.ETCD) == Backend.ETCD;
    members = attempt(etcd::members).orElse(members);
    Instant measuredAt = Instant.now();
    Map<Long, Reply> replies = askMembers(etcd);
    Optional<Long> quota = givenQuota;
    Optional<String> alarmsFailure = Optional.empty();
    if (isEtcd) {
      alarmsFailure = updateAlarms(etcd);
      quota = quota.or(() -> quota(etcd, replies.values()));
      updateCompactedRevision(etcd, replies.values());
    }
    surveysOnConnection++;

    Map<Long, StoreMember> described = describeMembers(etcd, replies);
    StoreFacts facts =
        StoreFacts.NONE
            .withMembers(
                described.values().stream().sorted(comparing(StoreMember::endpoint)).toList())
            .withAlarms(alarmsOf(id -> id == 0 || !described.containsKey(id)));
    facts = quota.map(facts::withQuotaBytes).orElse(facts);
    facts = isEtcd && alarmsFailure.isEmpty() ? facts : facts.withUnknownAlarms();
    return new Result(
        replies.isEmpty() ? facts : facts.withMeasuredAt(measuredAt),
        alarmsFailure,
        compactedRevision);
  }

  /** Returns each member's status by its id. */
  private Map<Long, Reply> askMembers(Connection etcd) {
    Map<Long, Reply> replies = new LinkedHashMap<>();
    Set<Endpoint> tried = new HashSet<>();
    List<Member> known = identifiedMembers();
    // The addresses that the user gave come first, since the advertised ones may be out of reach.
    for (Endpoint given : etcd.givenEndpoints()) {
      if ((known.isEmpty() || replies.size() < known.size()) && tried.add(given)) {
        ask(etcd, given, replies);
      }
    }
    for (Member member : known) {
      for (Endpoint advertised : advertisedEndpoints(member)) {
        if (!replies.containsKey(member.getID()) && tried.add(advertised)) {
          ask(etcd, advertised, replies);
        }
      }
    }
    return replies;
  }

  private static void ask(Connection etcd, Endpoint endpoint, Map<Long, Reply> replies) {
    attempt(() -> etcd.status(endpoint))
        .ifPresent(
            status ->
                replies.putIfAbsent(status.getHeader().getMemberId(), new Reply(endpoint, status)));
  }

  /** etcd's gRPC proxy, and kine, list only themselves, with the id 0. */
  private List<Member> identifiedMembers() {
    return members.stream().filter(member -> member.getID() != 0).toList();
  }

  private static List<Endpoint> advertisedEndpoints(Member member) {
    List<Endpoint> endpoints = new ArrayList<>();
    for (String url : member.getClientURLsList()) {
      try {
        endpoints.add(Endpoint.parse(url));
      } catch (IllegalArgumentException e) {
        LOG.log(Level.DEBUG, "skipping a member's address", e);
      }
    }
    return endpoints;
  }

  /** Returns why the alarms could not be listed, if they could not. */
  private Optional<String> updateAlarms(Connection etcd) {
    try {
      alarms = etcd.alarms();
      return Optional.empty();
    } catch (PlimsollException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private List<String> alarmsOf(LongPredicate memberId) {
    return alarms.stream()
        .filter(alarm -> memberId.test(alarm.getMemberID()))
        .map(alarm -> Alarms.nameOf(alarm.getAlarmValue()))
        .distinct()
        .sorted()
        .toList();
  }

  /** Returns the smallest quota in a member's status, or else the one in the metrics. */
  private Optional<Long> quota(Connection etcd, Collection<Reply> replies) {
    List<Long> inStatus =
        replies.stream().flatMap(reply -> quotaIn(reply.status).stream()).toList();
    if (!inStatus.isEmpty()) {
      // A negative quota means that it is turned off.
      return inStatus.stream().filter(bytes -> bytes > 0).min(naturalOrder());
    }
    if (surveysOnConnection % SURVEYS_PER_METRICS_READ == 0) {
      quotaFromMetrics = etcd.quotaFromMetrics().or(() -> quotaFromMetrics);
    }
    return quotaFromMetrics;
  }

  /**
   * Early releases of 3.6 send the flag's value, which is 0 for the default and so is left out of
   * the message. The downgrade field, which they always send, tells them from 3.5.
   */
  private static Optional<Long> quotaIn(StatusResponse status) {
    UnknownFieldSet fields = status.getUnknownFields();
    return fields.getField(DB_SIZE_QUOTA).getVarintList().stream()
        .findFirst()
        .or(
            () ->
                Optional.of(DEFAULT_QUOTA_BYTES).filter(bytes -> fields.hasField(DOWNGRADE_INFO)));
  }

  /** Notes whether etcd has been compacted right up to its current revision. */
  private void updateCompactedRevision(Connection etcd, Collection<Reply> replies) {
    long revision =
        replies.stream().mapToLong(reply -> reply.status.getHeader().getRevision()).max().orElse(0);
    if (revision > Math.max(1, compactedRevision)
        && !attempt(() -> etcd.retains(revision - 1)).orElse(true)) {
      compactedRevision = revision;
    }
  }

  /** Returns the members by id: those that are listed, and any others that answered. */
  private Map<Long, StoreMember> describeMembers(Connection etcd, Map<Long, Reply> replies) {
    Map<Long, StoreMember> described = new HashMap<>();
    for (Member member : identifiedMembers()) {
      String address =
          member.getClientURLsList().stream().findFirst().orElse(Long.toHexString(member.getID()));
      described.put(member.getID(), StoreMember.at(address));
    }
    replies.forEach((id, reply) -> described.put(id, withSize(reply)));
    if (described.isEmpty() && !etcd.givenEndpoints().isEmpty()) {
      described.put(0L, StoreMember.at(etcd.givenEndpoints().get(0).toString()));
    }
    Optional<Long> leader =
        replies.values().stream()
            .map(reply -> reply.status.getLeader())
            .filter(id -> id != 0)
            .findFirst();
    described.replaceAll(
        (id, member) ->
            leader
                .map(leaderId -> member.withLeader(leaderId.equals(id)))
                .orElse(member)
                .withAlarms(alarmsOf(raisedOn -> raisedOn != 0 && raisedOn == id)));
    return described;
  }

  /** kine, and etcd before 3.4, do not say how much of the database is in use. */
  private static StoreMember withSize(Reply reply) {
    StoreMember member = StoreMember.at(reply.endpoint.toString());
    long size = reply.status.getDbSize();
    long inUse = reply.status.getDbSizeInUse();
    if (size == 0) {
      return member;
    }
    return inUse == 0 ? member.withSize(size) : member.withSize(size, inUse);
  }

  private static <T> Optional<T> attempt(Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (PlimsollException e) {
      LOG.log(Level.DEBUG, "a call of the survey failed", e);
      return Optional.empty();
    }
  }
}
