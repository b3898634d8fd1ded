package swarmwright.address;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SubnetPickerTest {
  private static final Subnet POOL = Subnet.parse("100.80.0.0/16");

  @Provide
  Arbitrary<List<Subnet>> taken() {
    return Combinators.combine(
            Arbitraries.integers().between(0, 255), Arbitraries.integers().between(17, 26))
        .as((third, prefix) -> Subnet.around("100.80." + third + ".0/" + prefix).orElseThrow())
        .list()
        .ofMaxSize(8);
  }

  @Provide
  Arbitrary<List<Integer>> prefixes() {
    return Arbitraries.integers().between(17, 26).list().ofMinSize(1).ofMaxSize(12);
  }

  private static List<SubnetPicker.Need> needs(List<Integer> prefixes, List<Subnet> taken) {
    return IntStream.range(0, prefixes.size())
        .mapToObj(
            i -> new SubnetPicker.Need("n" + i, true, prefixes.get(i), prefixes.get(i), taken))
        .toList();
  }

  @Property(tries = 200, seed = "1")
  void picksAreInThePoolOfTheirSizeFreeApartAndTheSameInAnyOrder(
      @ForAll("prefixes") List<Integer> prefixes,
      @ForAll("taken") List<Subnet> taken,
      @ForAll long seed) {
    List<SubnetPicker.Need> needs = new ArrayList<>(needs(prefixes, taken));
    Optional<Map<String, Subnet>> picks = SubnetPicker.pick(needs, List.of(POOL));
    Collections.shuffle(needs, new Random(seed));
    assertThat(SubnetPicker.pick(needs, List.of(POOL))).isEqualTo(picks);
    Assume.that(picks.isPresent());
    for (SubnetPicker.Need need : needs) {
      Subnet pick = picks.get().get(need.name());
      assertThat(POOL.contains(pick)).isTrue();
      assertThat(pick.prefixLength()).isEqualTo(need.prefix());
      assertThat(taken).noneMatch(pick::overlaps);
      assertThat(picks.get().values()).filteredOn(pick::overlaps).hasSize(1);
    }
  }

  @Property(tries = 200, seed = "2")
  void anEmptyPoolIsRefusedOnlyIfTheSizesAddUpToMore(@ForAll("prefixes") List<Integer> prefixes) {
    int total = prefixes.stream().mapToInt(prefix -> 1 << (32 - prefix)).sum();
    assertThat(SubnetPicker.pick(needs(prefixes, List.of()), List.of(POOL)).isPresent())
        .isEqualTo(total <= 65536);
  }

  @Property(tries = 100, seed = "3")
  void aRunThatIsResumedPicksWhatTheFirstWouldHave(
      @ForAll("prefixes") List<Integer> prefixes,
      @ForAll("taken") List<Subnet> taken,
      @ForAll long seed) {
    Optional<Map<String, Subnet>> first = SubnetPicker.pick(needs(prefixes, taken), List.of(POOL));
    Assume.that(first.isPresent());
    Random random = new Random(seed);
    Map<String, Subnet> rest = new TreeMap<>(first.get());
    List<Subnet> now = new ArrayList<>(taken);
    first.get().keySet().stream()
        .filter(name -> random.nextBoolean())
        .forEach(name -> now.add(rest.remove(name)));
    assertThat(
            SubnetPicker.pick(
                needs(prefixes, now).stream()
                    .filter(need -> rest.containsKey(need.name()))
                    .toList(),
                List.of(POOL)))
        .contains(rest);
  }

  @Property(tries = 100, seed = "4")
  void aCarriedAddressIsAHostOfTheNarrowestSubnetThatKeepsItAndComesBack(
      @ForAll @IntRange(min = 1, max = 65534) int offset) {
    Subnet old = Subnet.parse("172.20.0.0/16");
    String address = "172.20." + offset / 256 + "." + offset % 256;
    Subnet next = Subnet.parse("100.80.0.0/" + old.prefixKeeping(address));
    assertThat(next.hasHost(old.carry(address, next))).isTrue();
    assertThat(next.carry(old.carry(address, next), old)).isEqualTo(address);
  }

  @Test
  void rangesThatNestOrRepeatCountOnceInWhateverOrder() {
    List<Subnet> ranges =
        Stream.of(
                "10.0.1.0/24", "10.1.0.0/24", "10.0.0.0/24", "::/126", "10.0.0.0/16", "10.1.0.0/24")
            .map(Subnet::parse)
            .toList();
    assertThat(SubnetPicker.addresses(ranges).intValue()).isEqualTo(65_536 + 256 + 4);
  }
}
