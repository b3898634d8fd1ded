package swarmwright.modules;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Spells the options that a message names as the role's variables, which is how its user types
 * them.
 */
final class RoleVariableNames {
  private static final Map<String, String> VARIABLES = new LinkedHashMap<>();

  static {
    VARIABLES.put(
        "(?:the bridge )?strategy:? (restart|rejoin)\\b", "swarm_network_gwbridge_strategy: $1");
    VARIABLES.put("strategy: (stop|rolling|detour)\\b", "swarm_network_strategy: $1");
    VARIABLES.put(
        "(allow_downtime|restart_containers): true", "swarm_network_gwbridge: {$1: true}");
    VARIABLES.put("([Tt]he) option exclude", "$1 variable swarm_network_exclude");
    VARIABLES.put("Set unlock_key", "Set unlock_key in swarm_network_gwbridge");
    VARIABLES.put(
        "(accept:"
            + " \\[|check_paths\\b|reserved_subnets\\b|wait_timeout\\b|restart_command\\b|only_nodes\\b|max_nodes\\b|max_unavailable\\b)",
        "swarm_network_$1");
    VARIABLES.put(
        "([Ss]et) (pool|move_default_pool|state_dir|daemon_config)\\b", "$1 swarm_network_$2");
  }

  private RoleVariableNames() {}

  static String of(String message) {
    String spelled = message;
    for (Map.Entry<String, String> variable : VARIABLES.entrySet()) {
      spelled = spelled.replaceAll("(?<![\\w/.\"-])" + variable.getKey(), variable.getValue());
    }
    return spelled;
  }
}
