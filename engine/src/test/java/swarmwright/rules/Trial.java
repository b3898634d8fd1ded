package swarmwright.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static swarmwright.fake.FakeTruth.subnet;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import swarmwright.fake.FakeEngine;
import swarmwright.fake.FakeSwarm;
import swarmwright.fake.FakeTruth;
import swarmwright.lab.Answer;

/**
 * One request to a swarm that is ready for it, and how to tell that it was done or undone.
 *
 * @param node where the first run is made, and {@code nextNode} where any later one is
 * @param undoArgs the request for the old settings; empty if there is no such request
 */
record Trial(
    FakeSwarm swarm,
    String module,
    int node,
    int nextNode,
    String args,
    Optional<String> undoArgs,
    Runnable assertDone,
    Runnable assertUndone) {

  /** A network moves to another subnet, and everything else ends as it began. */
  static Trial ofMove(
      FakeSwarm swarm,
      String module,
      int node,
      int nextNode,
      UnaryOperator<String> request,
      Supplier<JsonNode> network,
      String to) {
    swarm.settle();
    FakeTruth truth = new FakeTruth(swarm);
    JsonNode before = truth.state();
    String from = subnet(network.get());
    Function<String, Runnable> endsOn =
        expected ->
            () -> {
              assertThat(subnet(network.get())).isEqualTo(expected);
              assertThat(truth.state()).isEqualTo(before);
              truth.assertHealthy();
            };
    return new Trial(
        swarm,
        module,
        node,
        nextNode,
        request.apply(to),
        Optional.of(request.apply(from)),
        endsOn.apply(to),
        endsOn.apply(from));
  }

  /** The swarm's members change until {@code goal} holds, and the services' specs do not. */
  static Trial ofMembers(FakeSwarm swarm, String module, int node, String args, Runnable goal) {
    swarm.settle();
    FakeTruth truth = new FakeTruth(swarm);
    JsonNode before = truth.state();
    return new Trial(
        swarm,
        module,
        node,
        node,
        args,
        Optional.empty(),
        () -> {
          goal.run();
          assertThat(truth.state().findValues("spec")).isEqualTo(before.findValues("spec"));
          truth.assertHealthy();
        },
        () -> {
          swarm.settle();
          assertThat(truth.state()).isEqualTo(before);
          truth.assertHealthy();
        });
  }

  Trial alsoWhenDone(Runnable more) {
    return new Trial(
        swarm,
        module,
        node,
        nextNode,
        args,
        undoArgs,
        () -> {
          assertDone.run();
          more.run();
        },
        assertUndone);
  }

  Answer runAgain(String request) {
    return new FakeEngine(swarm).run(nextNode, module, request);
  }
}
