package swarmwright.swarm;

import java.util.Map;
import java.util.Optional;
import swarmwright.docker.Image;
import swarmwright.docker.ImageName;
import swarmwright.docker.RegistryAnswer;

/**
 * Facts about the nodes other than their networks. They are costly to read, so only a plan that
 * changes something asks for them. Answers are cached.
 */
public interface Servers {
  /** Used where no node can be reached. */
  Servers NONE =
      new Servers() {
        @Override
        public Map<String, ServerSurvey> surveys() {
          return Map.of();
        }

        @Override
        public Optional<HostReport> host(String nodeKey) {
          return Optional.empty();
        }

        @Override
        public boolean isPostponed(String nodeKey) {
          return false;
        }

        @Override
        public Optional<Image> image(ImageName name) {
          return Optional.empty();
        }

        @Override
        public RegistryAnswer registry(ImageName name) {
          return new RegistryAnswer(RegistryAnswer.Kind.SILENT, "");
        }

        @Override
        public String config(String id) {
          return "";
        }
      };

  /** By the nodes' keys. A node that cannot be reached has none. */
  Map<String, ServerSurvey> surveys();

  /** Empty if that node's firewall and sockets cannot be read. */
  Optional<HostReport> host(String nodeKey);

  /** Whether {@link #host} is empty only because check mode starts no container there. */
  boolean isPostponed(String nodeKey);

  /** The image of this name on the manager, or on another daemon that can be reached. */
  Optional<Image> image(ImageName name);

  RegistryAnswer registry(ImageName name);

  /** The text of a swarm config, which may hold secrets. */
  String config(String id);
}
