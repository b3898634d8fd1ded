package swarmwright.swarm;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import swarmwright.address.Mention;
import swarmwright.address.Subnet;
import swarmwright.docker.Network;

/** Reads what iptables-save, nft and ipset print, and tells Docker's rules from other people's. */
final class FirewallParser {
  private static final String FREE_TEXT = "(\"(\\\\.|[^\"])*\"|\\S+)";
  private static final Pattern PRIVATE_WORDS =
      Pattern.compile(
          " (-m comment --comment|--(hex-)?string|--n?f?log-prefix|comment|prefix) "
              + FREE_TEXT
              + "| counter(?= |$)");
  private static final Pattern DOCKERS_CHAIN = Pattern.compile("DOCKER(?!-USER).*|SWARMWRIGHT.*");
  private static final Pattern DYNAMIC_RULE =
      Pattern.compile("(?i).*(f2b-|fail2ban|sshguard|crowdsec|KUBE-|cali-|miniupnpd).*");
  private static final Pattern PORT = Pattern.compile("dport (\\d+)");
  private static final Pattern NFT_BLOCK =
      Pattern.compile("(table \\w+|chain|set|map) (\\S+) \\{.*");

  private final Set<String> knownIds;
  private final List<Subnet> ownSubnets;
  private final Pattern ownDevice;
  private final Pattern ownRule;
  private final Set<Firewall.Rule> rules = new LinkedHashSet<>();
  private final Set<Integer> dockerPorts = new TreeSet<>();

  /** The tables and chains that iptables has listed, which nft lists again. */
  private final Set<String> listed = new HashSet<>();

  FirewallParser(NodeState node) {
    knownIds = node.shortIds();
    ownSubnets =
        node.bridges().stream().flatMap(bridge -> bridge.spec().subnets().stream()).toList();
    String device =
        Stream.concat(
                Stream.of("br-[0-9a-f]{12}", "docker0", Network.GWBRIDGE),
                node.bridges().stream().map(bridge -> Pattern.quote(bridge.device())))
            .collect(Collectors.joining("|", "(", ")"));
    ownDevice = Pattern.compile(device + "|.*[+*]");
    ownRule =
        Pattern.compile(
            String.join(
                "|",
                ".* -j (DOCKER|SWARMWRIGHT)\\S*",
                "-A DOCKER-USER -j RETURN",
                "-A DOCKER ! -i " + device + " -o " + device + " -j DROP",
                "-A FORWARD -o " + device + " -m conntrack --ctstate RELATED,ESTABLISHED -j ACCEPT",
                "-A (DOCKER-)?FORWARD -i " + device + " (! )?-o " + device + " -j (ACCEPT|DROP)",
                "-A POSTROUTING (-s \\S+ )?(! )?-o "
                    + device
                    + " (-m addrtype --src-type LOCAL )?-j (MASQUERADE|SNAT .*)",
                "-A POSTROUTING -s (?<own>\\S+) -d \\k<own> -p .* -j (MASQUERADE|CHECKSUM.*)",
                "-A PREROUTING -d \\S+ ! -i (lo|" + device + ") .*-j DROP",
                // Docker's rules for an encrypted overlay.
                "-A (INPUT|OUTPUT) -p udp .*-m (u32|bpf) .*"));
  }

  Firewall firewall() {
    return new Firewall(List.copyOf(rules), dockerPorts);
  }

  void readIptables(List<String> lines) {
    String table = "";
    int dockersJump =
        IntStream.range(0, lines.size())
            .filter(at -> lines.get(at).matches("-A FORWARD .*-j DOCKER\\S*"))
            .max()
            .orElse(-1);
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at);
      String[] words = line.split(" ", 3);
      if (line.startsWith("*")) {
        table = line.substring(1);
      } else if (line.startsWith(":")) {
        String chain = words[0].substring(1);
        listed.add(table + " " + chain);
        if (words[1].equals("DROP")) {
          add(chain, "-P " + chain + " DROP", false);
        }
      } else if (line.startsWith("-A ")
          && !ownRule.matcher(line).matches()
          && !line.matches(".* -[gj] \\w+_docker")) {
        readRule(words[1], line, at < dockersJump);
      }
    }
  }

  /** A daemon that starts empties its own chains, and puts its jumps first in FORWARD. */
  private void readRule(String chain, String line, boolean isAboveDocker) {
    boolean blocks = line.matches(".* -j (DROP|REJECT.*)");
    if (!DOCKERS_CHAIN.matcher(chain).matches()) {
      add(chain, line, blocks && isAboveDocker && chain.equals("FORWARD"));
    } else if (blocks && chain.matches("DOCKER(-INGRESS|-FORWARD)?")) {
      add(chain, line, true);
    } else {
      notePorts(line);
    }
  }

  void readNftables(List<String> lines) {
    String table = "";
    String chain = "";
    boolean isSet = false;
    Map<String, StringBuilder> sets = new TreeMap<>();
    for (String indented : lines) {
      String line = indented.strip();
      Matcher block = NFT_BLOCK.matcher(line);
      if (block.matches() && line.startsWith("table")) {
        table = block.group(2);
      } else if (block.matches()) {
        chain = block.group(2);
        isSet = !line.startsWith("chain");
      } else if (table.startsWith("docker-") || table.startsWith("SWARMWRIGHT")) {
        notePorts(line);
      } else if (isSet) {
        sets.computeIfAbsent(chain, unused -> new StringBuilder()).append(line).append(' ');
      } else if (!line.matches("}?|#.*|flags .*") && !listed.contains(table + " " + chain)) {
        addNftRule(table, chain, line);
      }
    }
    sets.forEach((name, elements) -> addSet(name, elements.toString()));
  }

  /** Docker itself keeps its bridges in a zone of firewalld, whose rules then name them. */
  private void addNftRule(String table, String chain, String line) {
    boolean isZoned = table.equals("firewalld") && line.matches(".*\"(br-|docker).*");
    if (!isZoned || !Mention.in(chain, line, Set.of()).isEmpty()) {
      add(table + "/" + chain, line, false);
    }
  }

  void readIpsets(List<String> lines) {
    Map<String, StringJoiner> sets = new TreeMap<>();
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      if (words[0].equals("add")) {
        sets.computeIfAbsent(words[1], unused -> new StringJoiner(" ")).add(words[2]);
      }
    }
    sets.forEach((name, elements) -> addSet(name, elements.toString()));
  }

  /** A block list can be huge, so only the ranges that Docker could use are kept. */
  private void addSet(String name, String elements) {
    Mention mention =
        Mention.in(name, elements, knownIds)
            .keeping(range -> range.isPrivate() || ownSubnets.stream().anyMatch(range::overlaps));
    if (!mention.isEmpty()) {
      rules.add(new Firewall.Rule("set " + name, mention, false, false));
    }
  }

  private void add(String chain, String line, boolean yieldsToDocker) {
    String text = PRIVATE_WORDS.matcher(line).replaceAll("");
    Mention mention = Mention.in(chain, withoutOtherTraffic(text), knownIds);
    boolean isSteady = !DYNAMIC_RULE.matcher(chain + " " + text).matches();
    if (isSteady || mention.ranges().stream().anyMatch(Subnet::isPrivate)) {
      rules.add(new Firewall.Rule(text, mention, isSteady, yieldsToDocker));
    }
  }

  /**
   * Removes the addresses that cannot be a container's: the source of traffic that comes in through
   * an interface such as eth0, and the destination of traffic that leaves through it.
   */
  private String withoutOtherTraffic(String rule) {
    String rest = rule;
    if (namesOtherDevice(rule, "-i|iif(?:name)?")) {
      rest = rest.replaceAll("(-s|--src-range|saddr) (\\{[^}]*}|\\S+)", "");
    }
    if (namesOtherDevice(rule, "-o|oif(?:name)?")) {
      rest = rest.replaceAll("(-d|--dst-range|daddr) (\\{[^}]*}|\\S+)", "");
    }
    return rest;
  }

  private boolean namesOtherDevice(String rule, String match) {
    Matcher device =
        Pattern.compile("(?<!! )(?<!\\S)(?:" + match + ") \"?([\\w.+*-]+)").matcher(rule);
    return device.find() && !ownDevice.matcher(device.group(1)).matches();
  }

  private void notePorts(String rule) {
    PORT.matcher(rule).results().forEach(port -> dockerPorts.add(Integer.valueOf(port.group(1))));
  }
}
