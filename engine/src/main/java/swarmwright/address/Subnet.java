package swarmwright.address;

import inet.ipaddr.AddressStringParameters.RangeParameters;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import inet.ipaddr.ipv4.IPv4Address;
import inet.ipaddr.ipv6.IPv6Address;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An IPv4 or IPv6 network. Two spellings of one network are equal. */
public final class Subnet {
  // Docker rejects ranges, wildcards and inet_aton forms such as 10.1, so these are switched off.
  private static final IPAddressStringParameters STRICT =
      new IPAddressStringParameters.Builder()
          .allowEmpty(false)
          .allowAll(false)
          .allowSingleSegment(false)
          .allow_inet_aton(false)
          .allowMask(false)
          .allowPrefixOnly(false)
          .setRangeOptions(RangeParameters.NO_RANGE)
          .getIPv4AddressParametersBuilder()
          .allowLeadingZeros(false)
          .getParentBuilder()
          .toParams();

  private final IPAddress block;

  private Subnet(IPAddress address) {
    this.block = address.toPrefixBlock();
  }

  /**
   * Reads a subnet that a person typed.
   *
   * @throws IllegalArgumentException with a message fit to show
   */
  public static Subnet parse(String text) {
    IPAddress address =
        read(text)
            .filter(IPAddress::isPrefixed)
            .orElseThrow(
                () -> new IllegalArgumentException("\"" + text + "\" is not a valid CIDR"));
    Subnet subnet = new Subnet(address);
    if (!address.getLower().getValue().equals(subnet.block.getValue())) {
      throw new IllegalArgumentException(
          "\"" + text + "\" has host bits set. Did you mean " + subnet + "?");
    }
    return subnet;
  }

  /** The network around what a daemon or the kernel reports; a lone address is a network of one. */
  public static Optional<Subnet> around(String text) {
    return read(text)
        .map(ip -> ip.isPrefixed() ? ip : ip.setPrefixLength(ip.getBitCount()))
        .map(Subnet::new);
  }

  /** An address in its canonical spelling, without any prefix length. */
  public static Optional<String> address(String text) {
    return read(text.split("/", -1)[0]).map(IPAddress::toCanonicalString);
  }

  /**
   * A range with a prefix length or a mask. If host bits are set, or what follows the slash is no
   * prefix, as in a URL, it is the address alone.
   */
  static Optional<Subnet> rangeOrAddress(String text) {
    Optional<Subnet> alone = address(text).flatMap(Subnet::around);
    return Optional.ofNullable(new IPAddressString(text).getAddress())
        .filter(IPAddress::isPrefixed)
        .map(Subnet::new)
        .filter(range -> alone.filter(first -> first.start().equals(range.start())).isPresent())
        .or(() -> alone);
  }

  /** The fewest subnets that hold just the addresses from one to the other. */
  static List<Subnet> between(String first, String last) {
    return read(first).flatMap(low -> read(last).map(low::spanWithPrefixBlocks)).stream()
        .flatMap(Stream::of)
        .map(Subnet::new)
        .toList();
  }

  private static Optional<IPAddress> read(String text) {
    return Optional.ofNullable(new IPAddressString(text.strip(), STRICT).getAddress());
  }

  public boolean isIpv4() {
    return block.isIPv4();
  }

  public int prefixLength() {
    return block.getNetworkPrefixLength();
  }

  /** The lowest address, as a number. */
  public BigInteger start() {
    return block.getValue();
  }

  public BigInteger size() {
    return block.getCount();
  }

  /** The address that Docker gives to a gateway unless told otherwise. */
  public String firstHost() {
    return block
        .getLower()
        .withoutPrefixLength()
        .increment(size().equals(BigInteger.ONE) ? 0 : 1)
        .toCanonicalString();
  }

  /** False where no host may live: "this network", loopback, link-local, multicast and above. */
  public boolean isRoutable() {
    return Special.UNROUTABLE.stream().noneMatch(this::overlaps);
  }

  /** Whether it has addresses that are not used on the Internet. */
  public boolean isPrivate() {
    return Special.PRIVATE.stream().anyMatch(this::overlaps);
  }

  /** A holder class, so that these ranges are parsed only when they are needed. */
  private static final class Special {
    static final List<Subnet> UNROUTABLE =
        parseAll(
            "0.0.0.0/8",
            "127.0.0.0/8",
            "169.254.0.0/16",
            "224.0.0.0/3",
            "::/127",
            "fe80::/10",
            "ff00::/8");
    static final List<Subnet> PRIVATE =
        parseAll(
            "10.0.0.0/8",
            "100.64.0.0/10",
            "172.16.0.0/12",
            "192.168.0.0/16",
            "198.18.0.0/15",
            "fc00::/7");

    private static List<Subnet> parseAll(String... ranges) {
      return Stream.of(ranges).map(Subnet::parse).toList();
    }
  }

  public boolean isSingle() {
    return prefixLength() == block.getBitCount();
  }

  /** A single address without its prefix length, and any other range with it. */
  public String brief() {
    return isSingle() ? firstHost() : toString();
  }

  /** Whether asking for this gives {@code actual}. From Docker 29, 0.0.0.0/24 asks for any /24. */
  public boolean isMetBy(Subnet actual) {
    return equals(actual)
        || (isUnspecified()
            && isIpv4() == actual.isIpv4()
            && prefixLength() == actual.prefixLength());
  }

  public boolean isUnspecified() {
    return start().signum() == 0;
  }

  public boolean contains(Subnet other) {
    return block.contains(other.block);
  }

  public boolean overlaps(Subnet other) {
    return contains(other) || other.contains(this);
  }

  /**
   * Whether a host may have this address: it is inside, and is not the network or broadcast one.
   */
  public boolean hasHost(String address) {
    return address(address)
        .flatMap(Subnet::around)
        .filter(this::contains)
        .map(Subnet::start)
        .filter(
            value -> !value.equals(start()) && !(isIpv4() && value.equals(block.getUpperValue())))
        .isPresent();
  }

  /** The longest IPv4 prefix that has room for this many addresses. */
  public static int prefixFor(long addresses) {
    return 32 - BigInteger.valueOf(addresses - 1).bitLength();
  }

  /** The part that lies in both, if they overlap. */
  public Optional<Subnet> shared(Subnet other) {
    return overlaps(other) ? Optional.of(contains(other) ? other : this) : Optional.empty();
  }

  /** The lowest subnet of this one with that prefix length that overlaps none of {@code taken}. */
  public Optional<Subnet> firstFree(int prefixLength, Collection<Subnet> taken) {
    if (prefixLength < prefixLength()) {
      return Optional.empty();
    }
    BigInteger step = BigInteger.ONE.shiftLeft(block.getBitCount() - prefixLength);
    BigInteger first = start();
    for (Subnet other :
        taken.stream()
            .filter(this::overlaps)
            .sorted(Comparator.comparing(Subnet::start))
            .toList()) {
      if (other.start().compareTo(first.add(step)) >= 0) {
        break;
      }
      BigInteger last = other.start().add(other.size()).subtract(BigInteger.ONE);
      first = first.max(last.divide(step).add(BigInteger.ONE).multiply(step));
    }
    return first.compareTo(start().add(size())) < 0
        ? Optional.of(new Subnet(at(first).setPrefixLength(prefixLength)))
        : Optional.empty();
  }

  /**
   * Maps an address or range in this subnet to the same offset in {@code next}. Any other text is
   * returned unchanged.
   */
  public String carry(String text, Subnet next) {
    Optional<IPAddress> inside = read(text.split("/", -1)[0]).filter(block::contains);
    if (inside.isEmpty()) {
      return text;
    }
    BigInteger moved = inside.get().getValue().subtract(start()).add(next.start());
    return next.at(moved).toCanonicalString() + text.replaceFirst("^[^/]*", "");
  }

  /** The longest prefix at which {@link #carry} still gives a host's address for this one. */
  public int prefixKeeping(String address) {
    return read(address)
        .filter(block::contains)
        .map(
            inside ->
                block.getBitCount()
                    - inside.getValue().subtract(start()).add(BigInteger.ONE).bitLength())
        .orElse(block.getBitCount());
  }

  private IPAddress at(BigInteger value) {
    return isIpv4() ? new IPv4Address(value.intValue()) : new IPv6Address(value);
  }

  /** The next subnet of this size that overlaps none of {@code taken}, within one private range. */
  public Optional<Subnet> nextFree(Collection<Subnet> taken) {
    Optional<Subnet> range =
        Stream.of("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")
            .map(Subnet::parse)
            .filter(candidate -> candidate.contains(this))
            .findFirst();
    Subnet candidate = this;
    while (range.isPresent() && range.get().contains(candidate)) {
      Optional<Subnet> clash = taken.stream().filter(candidate::overlaps).findFirst();
      if (clash.isEmpty()) {
        return Optional.of(candidate);
      }
      Subnet wider = clash.get().contains(candidate) ? clash.get() : candidate;
      if (wider.contains(range.get())) {
        break;
      }
      IPAddress next = wider.block.getUpper().withoutPrefixLength().increment(1);
      candidate = new Subnet(next.setPrefixLength(prefixLength()));
    }
    return Optional.empty();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Subnet subnet && block.equals(subnet.block);
  }

  @Override
  public int hashCode() {
    return block.hashCode();
  }

  @Override
  public String toString() {
    return block.toCanonicalString();
  }

  public boolean overlapsAny(Collection<Subnet> others) {
    return others.stream().anyMatch(this::overlaps);
  }

  /** The fewest subnets that cover this one except for {@code hole}. */
  public List<Subnet> without(Subnet hole) {
    if (hole.contains(this)) {
      return List.of();
    }
    return overlaps(hole)
        ? Stream.of(block.subtract(hole.block))
            .flatMap(rest -> Stream.of(rest.spanWithPrefixBlocks()))
            .map(Subnet::new)
            .toList()
        : List.of(this);
  }
}
