package swarmwright.network;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import swarmwright.docker.Attachment;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Port;
import swarmwright.docker.UpdatePolicy;
import swarmwright.json.Documents;
import swarmwright.json.Json;
import swarmwright.json.StoredAs;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.services.SavedService;
import swarmwright.services.Strategy;
import swarmwright.swarm.NetworkRef;

/** Reads the replacement of a network from a journal of format 1. */
final class NetworkFormatOne {

  private record Subject(String overlayName) {}

  private record Saved(
      String id,
      String name,
      List<Port> ports,
      List<Port> published,
      Optional<Attachment> attachment,
      int position,
      int replicas,
      boolean hadPlacement,
      Optional<UpdatePolicy> updatePolicy,
      int running) {
    SavedService on(String network) {
      List<SavedService.SavedAttachment> attachments =
          attachment.map(each -> new SavedService.SavedAttachment(network, each, position)).stream()
              .toList();
      return new SavedService(
          id,
          name,
          ports,
          published,
          attachments,
          replicas,
          hadPlacement,
          updatePolicy,
          running,
          false,
          Optional.empty(),
          Optional.empty());
    }
  }

  private record OfNetwork(
      Subject subject,
      Strategy strategy,
      @StoredAs("doomed_id") String oldId,
      Optional<NetworkSpec> from,
      Optional<NetworkSpec> to,
      List<Saved> services) {
    Change change() {
      String name = subject.overlayName();
      Replacement replacement =
          new Replacement(
              new NetworkRef(name, name.isEmpty(), true),
              !oldId.isEmpty() && to.isPresent(),
              new NetworkTransition(oldId, from, to),
              List.of(),
              List.of());
      return new NetworkChange(
          List.of(replacement),
          strategy,
          services.stream().map(each -> each.on(name)).toList(),
          List.of());
    }
  }

  private NetworkFormatOne() {}

  static Change read(JsonNode work) {
    return Documents.bind(Json.plain(work), OfNetwork.class).change();
  }
}
