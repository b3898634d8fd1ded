package swarmwright.fake;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import swarmwright.lab.Answer;
import swarmwright.lab.TestJson;

/**
 * The role swarm_network on a fake swarm: it surveys, and passes turns on, just as the role's tasks
 * do.
 *
 * <p>Its variables are {@code ingress}, {@code renumber}, {@code gwbridge}, {@code only} for the
 * one node that the latter applies to, and {@code hosts} for a play that lacks some, with a {@code
 * stand_in} to lead it.
 */
record FakeRole(FakeEngine engine, FakeSwarm swarm, JsonNode variables, boolean checkMode) {
  /**
   * The last manager's result, with the plan, and with all that any host printed as its progress.
   */
  Answer play() {
    List<Answer> all = new ArrayList<>();
    ArrayNode answers = Trees.object().arrayNode();
    List<JsonNode> turns = new ArrayList<>();
    for (int node : hosts()) {
      JsonNode survey =
          ask(
              all,
              node,
              "swarm_gwbridge",
              bridgeOf(node)
                  .put("stage", "survey")
                  .set("swarm_mtu", variables.path("renumber").get("mtu")),
              answers);
      survey.path("next").forEach(turns::add);
    }
    if (turns.isEmpty()) {
      int leader = variables.path("stand_in").asInt(hosts().get(0));
      turns.add(TestJson.parse("{hosts: ['n" + leader + "']}"));
    }
    ObjectNode outcome = Trees.object();
    JsonNode planned = TestJson.parse("{plan: []}");
    while (!turns.isEmpty()) {
      ArrayNode given = answers.deepCopy();
      for (JsonNode host : turns.remove(0).path("hosts")) {
        int node = Integer.parseInt(host.asText().substring(1));
        ObjectNode args =
            bridgeOf(node)
                .retain("host", "wait_timeout", "unlock_key", "restart_command")
                .put("run_key", "not to be shown");
        args.set("answers", given);
        args.set("handover", outcome.get("handover"));
        args.set("ingress", variables.get("ingress"));
        args.set("renumber", variables.get("renumber"));
        JsonNode result = ask(all, node, "swarm_converge", args, answers);
        if (result.has("next")) {
          outcome = (ObjectNode) result;
          planned = result.has("plan") ? result : planned;
          turns = new ArrayList<>(result.path("next").valueStream().toList());
          answers.removeAll();
        }
      }
    }
    if (!answers.isEmpty()) {
      outcome = (ObjectNode) all.get(all.size() - 1).json();
    }
    ObjectNode result =
        outcome
            .deepCopy()
            .put("changed", all.stream().anyMatch(each -> each.json().path("changed").asBoolean()));
    result.setAll(
        Trees.copy(planned)
            .retain("plan", "overview", "saved_plan", "way_back", "to_update", "verdicts"));
    result
        .putArray("warnings")
        .addAll(all.stream().flatMap(each -> each.json().path("warnings").valueStream()).toList());
    return new Answer(
        result.path("failed").asBoolean() || !answers.isEmpty() ? 1 : 0,
        result,
        all.stream().map(each -> each.progress() + each.json()).collect(Collectors.joining("\n")));
  }

  private JsonNode ask(
      List<Answer> all, int node, String module, ObjectNode args, ArrayNode answers) {
    Answer answer = new Answer(1, TestJson.parse("{failed: true, msg: 'No route to host'}"), "");
    try {
      if (!engine.isUnreachable(node)) {
        answer =
            checkMode
                ? engine.check(node, module, args.toString())
                : engine.run(node, module, args.toString());
      }
    } catch (FakeEngine.Killed killed) {
      if (!engine.isUnreachable(node)) {
        throw killed;
      }
    }
    all.add(answer);
    answers
        .addObject()
        .put("host", "n" + node)
        .put("reply", answer.json().path("reply").asText())
        .put("msg", answer.msg());
    return answer.json();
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
