package swarmwright.rules;

import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Multiplies a property's tries by the number of scenarios, and by {@code -Dswarmwright.tries}. */
final class TriesPerScenario implements AroundPropertyHook {
  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) {
    context
        .attributes()
        .setTries(
            context.attributes().tries().orElseThrow()
                * Scenario.values().length
                * Integer.getInteger("swarmwright.tries", 1));
    // A smaller seed is no simpler a swarm.
    context.attributes().setShrinking(ShrinkingMode.OFF);
    return property.execute();
  }
}
