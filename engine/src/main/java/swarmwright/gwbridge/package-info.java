/**
 * Converges one node's {@code docker_gwbridge}.
 *
 * <p>A rebuild has two halves, each with a journal where it can be reached. The cluster's half
 * (drain, restore) talks to a manager and keeps the swarm's journal, which is also the lock. The
 * node's half (swap, restart or rejoin) keeps a file, because the daemon may be down. The file is
 * written first and deleted last, so the node alone can tell that work is unfinished.
 */
package swarmwright.gwbridge;
