package swarmwright.member;

import java.util.List;
import java.util.Optional;
import swarmwright.docker.Node;
import swarmwright.host.HostNetwork;
import swarmwright.plan.Obstacles;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;
import swarmwright.protocol.Spelling;

/** Checks the addresses that a node is about to use. Docker drops a bad one without a word. */
final class AddressGuards {
  private AddressGuards() {}

  static void checkOwn(Subject subject, Obstacles obstacles) {
    for (Option<String> option :
        List.of(
            MemberOptions.ADVERTISE_ADDR,
            MemberOptions.LISTEN_ADDR,
            MemberOptions.DATA_PATH_ADDR)) {
      subject
          .args()
          .find(option)
          .filter(
              text -> HostPort.parse(text).filter(address -> isUsable(subject, address)).isEmpty())
          .ifPresent(
              text ->
                  obstacles.add(
                      MemberCode.INVALID_ADDRESS,
                      option.name()
                          + " "
                          + Spelling.quote(text)
                          + " is neither an IP address nor an interface of "
                          + subject.name()
                          + ". Docker takes no host name or prefix length here"));
    }
  }

  /** The IP address that the node is to advertise, if it was given as one. */
  static Optional<String> advertised(Args args) {
    return args.find(MemberOptions.ADVERTISE_ADDR)
        .flatMap(HostPort::parse)
        .filter(HostPort::isIp)
        .map(HostPort::host);
  }

  /**
   * A second raft member at one address is sent the first one's messages, which can cost quorum.
   */
  static void checkNotTaken(
      String address, List<HostPort> remotes, List<Node> nodes, Obstacles obstacles) {
    nodes.stream()
        .filter(
            node ->
                HostPort.parse(node.managerAddress())
                    .filter(own -> own.host().equals(address))
                    .isPresent())
        .findFirst()
        .map(
            node ->
                "manager "
                    + node.name()
                    + (node.isReachable()
                        ? ""
                        : ", which is gone (swarm_prune removes its record)"))
        .or(
            () ->
                remotes.stream()
                    .filter(remote -> remote.resolve().contains(address))
                    .findFirst()
                    .map(remote -> "the manager to be joined, " + remote))
        .ifPresent(
            owner ->
                obstacles.add(
                    MemberCode.ADDRESS_TAKEN,
                    "advertise_addr "
                        + address
                        + " is the address of "
                        + owner
                        + ". Give this node's own address"));
  }

  private static boolean isUsable(Subject subject, HostPort address) {
    return address.isIp()
        || !subject.machine().isThisOne()
        || HostNetwork.links().stream().anyMatch(link -> link.name().equals(address.host()));
  }
}
