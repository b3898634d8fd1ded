package swarmwright.docker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import swarmwright.protocol.Args;
import swarmwright.protocol.Option;

/** Where a daemon is and how to reach it: the options that every module takes. */
public record Connection(String host, Args args) {
  public static final Option<String> HOST =
      Option.text("docker_host")
          .aliases("docker_url")
          .env("DOCKER_HOST")
          .orElse("unix:///var/run/docker.sock");
  static final Option<String> API_VERSION =
      Option.text("api_version")
          .aliases("docker_api_version")
          .env("DOCKER_API_VERSION")
          .orElse("auto");
  static final Option<Duration> TIMEOUT =
      Option.seconds("timeout", 1).env("DOCKER_TIMEOUT").orElse(60);
  static final Option<Boolean> TLS = Option.flag("tls").env("DOCKER_TLS").orElse(false);
  static final Option<Boolean> VALIDATE_CERTS =
      Option.flag("validate_certs").aliases("tls_verify").env("DOCKER_TLS_VERIFY").orElse(false);
  static final Option<String> TLS_HOSTNAME = Option.text("tls_hostname").env("DOCKER_TLS_HOSTNAME");
  static final Option<Path> CA_PATH =
      Option.path("ca_path").aliases("ca_cert", "tls_ca_cert", "cacert_path");
  static final Option<Path> CLIENT_CERT =
      Option.path("client_cert").aliases("tls_client_cert", "cert_path");
  static final Option<Path> CLIENT_KEY =
      Option.path("client_key").aliases("tls_client_key", "key_path");
  static final Option<Boolean> USE_SSH_CLIENT = Option.flag("use_ssh_client").orElse(false);
  public static final Option<Boolean> DEBUG = Option.flag("debug").orElse(false);

  public static final List<Option<?>> OPTIONS =
      List.of(
          HOST,
          API_VERSION,
          TIMEOUT,
          TLS,
          VALIDATE_CERTS,
          TLS_HOSTNAME,
          CA_PATH,
          CLIENT_CERT,
          CLIENT_KEY,
          USE_SSH_CLIENT,
          DEBUG);

  /**
   * Whether the daemon is taken to run on this machine, so that this machine's routes are its own.
   */
  public boolean isLocal() {
    return DaemonAddress.isSocket(host);
  }

  Duration timeout() {
    return args.get(TIMEOUT);
  }
}
