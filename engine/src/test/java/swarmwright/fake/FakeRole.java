package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import swarmwright.lab.Answer;
import swarmwright.run.Mailbox;

/**
 * The role swarm_network on a fake swarm: it surveys, and carries calls, just as the role's action
 * does, but one at a time.
 *
 * <p>Its variables are {@code role}, {@code ingress}, {@code renumber}, {@code plan_file}, {@code
 * way_back}, {@code gwbridge}, {@code only} for the one node that the latter applies to, and {@code
 * hosts} for a play that lacks some, with a {@code stand_in} to lead it.
 */
final class FakeRole {
  private static final List<String> OF_EVERY_CALL =
      List.of("host", "wait_timeout", "unlock_key", "restart_command");

  private final FakeEngine engine;
  private final FakeSwarm swarm;
  private final JsonNode variables;
  private final boolean checkMode;
  private final List<Answer> all = new ArrayList<>();

  FakeRole(FakeEngine engine, FakeSwarm swarm, JsonNode variables, boolean checkMode) {
    this.engine = engine;
    this.swarm = swarm;
    this.variables = variables;
    this.checkMode = checkMode;
  }

  /**
   * The last manager's result, with the plan, and with all that any host printed as its progress.
   */
  Answer play() {
    ArrayNode surveys = Trees.object().arrayNode();
    List<JsonNode> managers = new ArrayList<>();
    for (int node : hosts()) {
      ObjectNode args = bridgeOf(node).without(OF_EVERY_CALL);
      // A fake daemon has no state file.
      args.putIfAbsent("listen_addr", new TextNode("0.0.0.0:2377"));
      args.set("swarm_mtu", variables.path("renumber").get("mtu"));
      Answer survey =
          converge(node, Trees.copy(variables).retain("role").set("survey", args), mailbox(node));
      surveys.add(answer(node, survey.json().path("reply").asText(), survey));
      survey.json().path("next").forEach(managers::add);
    }
    if (managers.isEmpty()) {
      managers.add(new TextNode("n" + variables.path("stand_in").asInt(hosts().get(0))));
    }
    JsonNode planned =
        askInTurn(
            managers,
            Trees.copy(variables).retain("role", "ingress", "renumber", "plan_file", "findings"),
            surveys);
    JsonNode outcome = planned;
    while (!outcome.path("next").isEmpty()) {
      ObjectNode args =
          Trees.copy(variables).retain("way_back").set("handover", outcome.get("handover"));
      outcome
          .path("paused_for")
          .valueStream()
          .map(JsonNode::asText)
          .filter(engine.hook.negate())
          .forEach(args.withArrayProperty("hook_failed_on")::add);
      outcome = askInTurn(outcome.path("next"), args, Trees.object().arrayNode());
    }
    ObjectNode result =
        Trees.copy(outcome)
            .put("changed", all.stream().anyMatch(each -> each.json().path("changed").asBoolean()));
    result.setAll(
        Trees.copy(planned)
            .retain(
                "plan",
                "overview",
                "saved_plan",
                "way_back",
                "to_update",
                "verdicts",
                "mends",
                "leaves",
                "remaining",
                "hooks",
                "to_save"));
    result
        .putArray("warnings")
        .addAll(all.stream().flatMap(each -> each.json().path("warnings").valueStream()).toList());
    return new Answer(
        result.path("failed").asBoolean() ? 1 : 0,
        result,
        all.stream().map(each -> each.progress() + each.json()).collect(Collectors.joining("\n")));
  }

  /** The result of the first manager that has a {@code next}, or else of the last. */
  private JsonNode askInTurn(Iterable<JsonNode> managers, ObjectNode args, ArrayNode answers) {
    JsonNode result = Trees.object();
    for (JsonNode manager : managers) {
      int node = numberOf(manager.asText());
      FakeMailbox mailbox = mailbox(node);
      Answer given = converge(node, args.deepCopy().set("answers", answers), mailbox);
      result = given.json();
      if (result.has("next") || !engine.hasPlaybook()) {
        break;
      }
      answers.add(answer(node, mailbox.bookmark, given));
    }
    return result;
  }

  private FakeMailbox mailbox(int node) {
    return new FakeMailbox(engine, swarm.time, node, this::carry);
  }

  private Mailbox.Answer carry(Mailbox.Call call) {
    int node = numberOf(call.host());
    Answer given = converge(node, Trees.object().put("work", call.work()), mailbox(node));
    String reply = given.json().path("reply").asText();
    engine.messages.addAll(List.of(call.work(), reply));
    return new Mailbox.Answer(call.host(), reply, given.msg(), Optional.empty());
  }

  private Answer converge(int node, ObjectNode args, Mailbox mailbox) {
    args.setAll(bridgeOf(node).retain(OF_EVERY_CALL));
    args.put("run_key", "not to be shown").put("mailbox", "in memory");
    return call(node, "swarm_converge", args, mailbox);
  }

  private Answer call(int node, String module, ObjectNode args, Mailbox mailbox) {
    Answer answer = engine.call(node, module, args.toString(), checkMode, mailbox);
    all.add(answer);
    return answer;
  }

  private static ObjectNode answer(int node, String reply, Answer given) {
    return Trees.object()
        .put("host", "n" + node)
        .put("reply", reply)
        .put("msg", given.msg())
        .put("code", given.json().path("code").asText());
  }

  private static int numberOf(String host) {
    return Integer.parseInt(host.substring(1));
  }

  private List<Integer> hosts() {
    return variables.has("hosts")
        ? variables.path("hosts").valueStream().map(JsonNode::asInt).toList()
        : IntStream.rangeClosed(1, swarm.size()).boxed().toList();
  }

  private ObjectNode bridgeOf(int node) {
    ObjectNode args = Trees.object().put("host", "n" + node);
    return variables.path("only").asInt(node) == node
        ? args.setAll(Trees.copy(variables.path("gwbridge")))
        : args;
  }
}
