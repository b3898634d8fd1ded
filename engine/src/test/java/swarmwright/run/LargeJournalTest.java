package swarmwright.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import swarmwright.docker.Attachment;
import swarmwright.docker.NetworkSpec;
import swarmwright.docker.Port;
import swarmwright.plan.Change;
import swarmwright.plan.NetworkTransition;
import swarmwright.plan.Obstacles;
import swarmwright.services.NetworkChange;
import swarmwright.services.Replacement;
import swarmwright.services.SavedService;
import swarmwright.services.Strategy;
import swarmwright.swarm.NetworkRef;

class LargeJournalTest {
  @Test
  void aConfigHoldsFiveThousandServicesWithTwoPortsAndTwoOverlaysEach() {
    Random random = new Random(1);
    Supplier<String> id = () -> new BigInteger(128, random).toString(36);
    List<String> overlays = Stream.generate(id).limit(100).toList();
    List<SavedService> services = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      List<Port> ports =
          List.of(
              new Port("", "tcp", 80, 10000 + 2 * i, "ingress"),
              new Port("", "tcp", 443, 10001 + 2 * i, "ingress"));
      List<SavedService.SavedAttachment> seats = new ArrayList<>();
      for (int position = 0; position < 2; position++) {
        int overlay = (i / 50 + position) % overlays.size();
        seats.add(
            new SavedService.SavedAttachment(
                "stack" + overlay + "_net",
                new Attachment(overlays.get(overlay), List.of("app" + i % 50), Map.of()),
                position));
      }
      services.add(
          new SavedService(
              id.get(),
              "stack" + i / 50 + "_app" + i % 50,
              ports,
              ports,
              seats,
              2,
              true,
              Optional.empty(),
              2,
              false,
              Optional.empty(),
              Optional.empty()));
    }
    Optional<NetworkSpec> ingress = Optional.of(NetworkSpec.blank("ingress", "overlay", true));
    Change change =
        new NetworkChange(
            List.of(
                new Replacement(
                    NetworkRef.INGRESS,
                    true,
                    new NetworkTransition("old", ingress, ingress),
                    List.of(),
                    List.of())),
            Strategy.STOP,
            services,
            List.of());

    Obstacles obstacles = new Obstacles();
    Lock.checkFits(change, obstacles);
    assertThat(obstacles.isEmpty()).isTrue();
    assertThat(Journal.parse(Journal.of(change, "", Instant.EPOCH).text(), "copy").change())
        .contains(change);
  }
}
