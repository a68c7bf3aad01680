package dev.plimsoll.etcd.internal.live;

import static java.util.Comparator.comparing;

import dev.plimsoll.etcd.internal.Endpoint;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import io.etcd.jetcd.api.ClusterGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.Member;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.StatusRequest;
import io.etcd.jetcd.api.StatusResponse;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Asks each member for its size and alarms. One that does not answer is listed without a size. */
final class Survey {
  private static final Logger LOG = System.getLogger(Survey.class.getName());

  // Alarms are read from the status, since asking for them outright writes to the raft log.
  private static final Pattern ALARM = Pattern.compile("memberID:(\\d+) alarm:(\\w+)");

  private final Dialer dialer;
  private final Connection etcd;
  private final Map<Long, Reply> replies = new HashMap<>();

  private record Reply(Endpoint endpoint, StatusResponse status) {}

  private Survey(Dialer dialer, Connection etcd) {
    this.dialer = dialer;
    this.etcd = etcd;
  }

  static StoreFacts take(Dialer dialer, Connection etcd, Optional<Long> givenQuota) {
    List<StoreMember> members;
    try {
      members = new Survey(dialer, etcd).members();
    } catch (PlimsollException e) {
      // Newer servers tell only an administrator, which is no reason to withhold the keys.
      if (e.code() != PlimsollException.Code.DENIED) {
        throw e;
      }
      members = List.of(StoreMember.at(etcd.endpoint().toString()));
    }
    StoreFacts facts = StoreFacts.NONE.withMembers(members);
    return givenQuota.or(() -> QuotaMetric.read(etcd)).map(facts::withQuotaBytes).orElse(facts);
  }

  private List<StoreMember> members() {
    StatusResponse own = ask(etcd, etcd.access().requestTimeout());
    replies.put(own.getHeader().getMemberId(), new Reply(etcd.endpoint(), own));
    List<Member> members =
        etcd.call(
                ClusterGrpc.getMemberListMethod(),
                MemberListRequest.getDefaultInstance(),
                etcd.access().requestTimeout())
            .getMembersList();

    // The addresses that the user gave come first: the advertised ones may be out of our reach.
    Set<Endpoint> tried = new HashSet<>(Set.of(etcd.endpoint()));
    for (Endpoint given : etcd.access().endpoints()) {
      if (replies.size() < members.size() && tried.add(given)) {
        visit(given);
      }
    }
    for (Member member : members) {
      for (Endpoint advertised : advertised(member)) {
        if (!replies.containsKey(member.getID()) && tried.add(advertised)) {
          visit(advertised);
        }
      }
    }
    return members.stream()
        .map(member -> describe(member, own))
        .sorted(comparing(StoreMember::endpoint))
        .toList();
  }

  /** Leaves out plaintext addresses if we came by TLS, so that a login never goes in the clear. */
  private List<Endpoint> advertised(Member member) {
    List<Endpoint> endpoints = new ArrayList<>();
    for (String url : member.getClientURLsList()) {
      try {
        endpoints.add(Endpoint.parse(url));
      } catch (IllegalArgumentException e) {
        LOG.log(Level.DEBUG, "skipping a member's address", e);
      }
    }
    return endpoints.stream().filter(endpoint -> endpoint.tls() || !etcd.endpoint().tls()).toList();
  }

  private void visit(Endpoint endpoint) {
    try (Connection other = dialer.open(endpoint)) {
      StatusResponse status = ask(other, etcd.access().dialTimeout());
      replies.putIfAbsent(status.getHeader().getMemberId(), new Reply(endpoint, status));
    } catch (PlimsollException e) {
      LOG.log(Level.DEBUG, "a member did not give its size", e);
    }
  }

  private static StatusResponse ask(Connection member, Duration timeout) {
    return member.call(
        MaintenanceGrpc.getStatusMethod(), StatusRequest.getDefaultInstance(), timeout);
  }

  private StoreMember describe(Member member, StatusResponse own) {
    Reply reply = replies.get(member.getID());
    String advertised =
        member.getClientURLsList().stream().findFirst().orElse(Long.toHexString(member.getID()));
    List<String> alarms =
        ALARM
            .matcher(String.join("\n", own.getErrorsList()))
            .results()
            .filter(alarm -> Long.parseUnsignedLong(alarm.group(1)) == member.getID())
            .map(alarm -> alarm.group(2))
            .toList();
    StoreMember known =
        reply == null
            ? StoreMember.at(advertised)
            : StoreMember.at(reply.endpoint.toString())
                .withSize(reply.status.getDbSize(), reply.status.getDbSizeInUse());
    return known.withLeader(own.getLeader() == member.getID()).withAlarms(alarms);
  }
}
