package swarmwright.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Which nodes, services and sizes a probe tries. */
class PeerSampleTest {
  @Property(seed = "1")
  void aSmallSwarmHasEveryPairTested(@ForAll @IntRange(min = 1, max = 20) int size) {
    for (int place = 0; place < size; place++) {
      assertThat(PeerSample.peers(place, size)).hasSize(size - 1).doesNotContain(place);
    }
  }

  @Property(tries = 60, seed = "2")
  void inALargeSwarmEachNodeHasEightPeersThatHaveIt(
      @ForAll @IntRange(min = 21, max = 400) int size) {
    Set<Integer> reached = new HashSet<>(Set.of(0));
    Deque<Integer> waiting = new ArrayDeque<>(reached);
    while (!waiting.isEmpty()) {
      int place = waiting.pop();
      List<Integer> peers = PeerSample.peers(place, size);
      assertThat(peers).hasSize(8).doesNotContain(place);
      for (int peer : peers) {
        assertThat(PeerSample.peers(peer, size).contains(place)).isTrue();
        if (reached.add(peer)) {
          waiting.add(peer);
        }
      }
    }
    // So any partition cuts some tested path.
    assertThat(reached).hasSize(size);
  }

  @Property(tries = 50, seed = "3")
  void manyPortsDoNotCrowdOutTheNames(@ForAll @IntRange(max = 5000) int ports) {
    Target name = new Target(Target.Kind.NAME, "db", "app", "id", "10.0.1.2", 0);
    List<Target> all =
        IntStream.rangeClosed(0, ports)
            .mapToObj(i -> i == ports ? name : new Target(Target.Kind.PORT, "s", "", "", "", i))
            .toList();
    assertThat(Target.sample(all))
        .doesNotHaveDuplicates()
        .hasSize(Math.min(ports, Target.MOST) + 1)
        .contains(name);
  }

  @Property(tries = 300, seed = "4")
  void theLargestSizeIsFoundExactlyThoughAFifthOfThePacketsIsLost(
      @ForAll @IntRange(min = 500, max = 9000) int limit,
      @ForAll @IntRange(min = 500, max = 9000) int most,
      @ForAll long seed) {
    Random random = new Random(seed);
    AtomicInteger packets = new AtomicInteger();
    OptionalInt found =
        SizeSearch.largest(
            84,
            most,
            sizes -> {
              packets.addAndGet(sizes.size());
              assertThat(sizes).allMatch(size -> size <= most);
              return new HashSet<>(
                  sizes.stream().filter(size -> size <= limit && random.nextInt(5) > 0).toList());
            });
    assertThat(found).hasValue(Math.min(limit, most));
    assertThat(packets.get()).isLessThan(250);
  }

  @Property(tries = 500, seed = "5")
  void aPeerThatFallsSilentIsNotTakenForALimit(
      @ForAll @IntRange(min = 500, max = 2000) int limit,
      @ForAll @IntRange(max = 5) int firstSilent,
      @ForAll @IntRange(min = 1, max = 20) int silentBursts) {
    AtomicInteger bursts = new AtomicInteger(-firstSilent);
    OptionalInt found =
        SizeSearch.largest(
            84,
            1450,
            sizes -> {
              int burst = bursts.getAndIncrement();
              return burst >= 0 && burst < silentBursts
                  ? Set.of()
                  : new HashSet<>(sizes.stream().filter(size -> size <= limit).toList());
            });
    if (silentBursts < 3 || found.isPresent()) {
      assertThat(found).hasValue(Math.min(limit, 1450));
    }
  }
}
