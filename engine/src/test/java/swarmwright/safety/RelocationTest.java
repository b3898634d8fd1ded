package swarmwright.safety;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import swarmwright.address.Subnet;

class RelocationTest {
  private static Subnet around(int address, int prefix) {
    return Subnet.around(
            "10."
                + (address >> 16 & 255)
                + "."
                + (address >> 8 & 255)
                + "."
                + (address & 255)
                + "/"
                + prefix)
        .orElseThrow();
  }

  /** The oracle tries every address of the subnet, before and after, against the list. */
  @Property(tries = 300, seed = "5")
  void aListThatIsNotUnsettledTreatsEachAddressAsItDidBefore(
      @ForAll @IntRange(max = 63) int old,
      @ForAll @IntRange(max = 63) int next,
      @ForAll long seed) {
    Random random = new Random(seed);
    Subnet from = around(old, 29);
    Subnet to = around(next, 29);
    List<Subnet> list =
        Stream.generate(() -> around(random.nextInt(64), 25 + random.nextInt(8)))
            .limit(1 + random.nextInt(3))
            .toList();
    Predicate<Integer> isListed =
        address -> list.stream().anyMatch(range -> range.contains(around(address, 32)));
    boolean differs =
        IntStream.range(0, 8)
            .anyMatch(
                host -> isListed.test((old & ~7) + host) != isListed.test((next & ~7) + host));
    List<Subnet> unsettled =
        new Relocation("net", "", "", List.of(from), List.of(to), List.of()).unsettled(list);
    if (differs) {
      assertThat(unsettled).isNotEmpty();
    }
    assertThat(unsettled).allMatch(range -> range.overlaps(from) || range.overlaps(to));
    assertThat(unsettled).noneMatch(range -> range.contains(from) && range.contains(to));
  }
}
