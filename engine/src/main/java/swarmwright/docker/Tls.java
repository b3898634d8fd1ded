package swarmwright.docker;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import swarmwright.protocol.Args;
import swarmwright.protocol.Failure;
import swarmwright.protocol.Option;
import swarmwright.protocol.RequestCode;

/**
 * The TLS settings of one connection. Its files are read at once, and a missing one is an error.
 */
final class Tls {
  private static final String CERT_PATH = "DOCKER_CERT_PATH";
  private static final char[] NO_PASSWORD = {};

  private final Connection connection;
  private final String certDirectory;
  private final boolean verifies;
  private final SSLContext context;

  private Tls(Connection connection, String certDirectory, boolean verifies) {
    this.connection = connection;
    this.certDirectory = certDirectory;
    this.verifies = verifies;
    try {
      context = SSLContext.getInstance("TLS");
      context.init(
          identity(), verifies ? authorities() : new TrustManager[] {new AnyServer()}, null);
    } catch (GeneralSecurityException | IOException e) {
      throw new Failure(TlsCode.TLS_FILE_UNUSABLE, "Cannot set up TLS: " + e.getMessage());
    }
  }

  /** Empty if nothing asks for TLS. */
  static Optional<Tls> of(
      Connection connection, DaemonAddress address, Map<String, String> environment) {
    Args args = connection.args();
    boolean verifies =
        args.get(Connection.VALIDATE_CERTS)
            || (address.scheme() == DaemonAddress.Scheme.HTTPS && !args.get(Connection.TLS));
    if (verifies || args.get(Connection.TLS)) {
      return Optional.of(
          new Tls(connection, environment.getOrDefault(CERT_PATH, "").strip(), verifies));
    }
    for (Option<Path> file :
        List.of(Connection.CA_PATH, Connection.CLIENT_CERT, Connection.CLIENT_KEY)) {
      if (args.find(file).isPresent()) {
        throw new Failure(
            RequestCode.INVALID_OPTION,
            "Option \""
                + file.name()
                + "\" is set, but "
                + connection.host()
                + " would be reached without TLS. Set validate_certs: true, or leave the"
                + " certificates out.");
      }
    }
    return Optional.empty();
  }

  Socket secure(Socket plain, String host) throws IOException {
    String name = connection.args().find(Connection.TLS_HOSTNAME).orElse(host);
    SSLSocket socket =
        (SSLSocket) context.getSocketFactory().createSocket(plain, name, plain.getPort(), true);
    if (verifies) {
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      socket.setSSLParameters(parameters);
    }
    socket.startHandshake();
    return socket;
  }

  /** Explains a TLS failure. Returns empty if the connection only broke, which may be transient. */
  Optional<Failure> explain(SSLException error) {
    String message = String.valueOf(error.getMessage());
    String advice;
    if (error.getCause() instanceof CertificateException) {
      advice =
          message.matches("(?s).*No (subject alternative|name matching).*")
              ? "The daemon's certificate is for another name. Use that name in the address, or set"
                  + " tls_hostname."
              : "The daemon's certificate has expired, or was not signed by the authority in"
                  + " ca_path.";
    } else if (message.contains("fatal alert")) {
      advice =
          "The daemon wants a client_cert and client_key that are valid and signed by its own"
              + " authority.";
    } else if (message.contains("unrecognized SSL message")) {
      advice = "That port does not speak TLS.";
    } else {
      return Optional.empty();
    }
    String cause = message.replaceAll("(\\w+\\.)+\\w+Exception: ", "");
    return Optional.of(
        new Failure(
            TlsCode.TLS_FAILED,
            "TLS with " + connection.host() + " failed (" + cause + "). " + advice));
  }

  private KeyManager[] identity() throws GeneralSecurityException, IOException {
    Optional<PemFile> certificate = file(Connection.CLIENT_CERT, "cert.pem");
    Optional<PemFile> key = file(Connection.CLIENT_KEY, "key.pem");
    // A directory may hold ca.pem alone, for a daemon that does not check its clients.
    if (Stream.concat(certificate.stream(), key.stream())
        .allMatch(file -> file.origin().equals(CERT_PATH) && Files.notExists(file.path()))) {
      return new KeyManager[0];
    }
    if (certificate.isEmpty() || key.isEmpty()) {
      throw new Failure(
          RequestCode.INVALID_OPTION,
          "Options \"client_cert\" and \"client_key\" go together. Set both.");
    }
    List<Certificate> chain = certificate.get().certificates();
    KeyStore store = emptyStore();
    store.setKeyEntry(
        "client", key.get().keyOf(chain.get(0)), NO_PASSWORD, chain.toArray(Certificate[]::new));
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, NO_PASSWORD);
    return factory.getKeyManagers();
  }

  /** Null stands for Java's own list of public authorities. */
  private TrustManager @Nullable [] authorities() throws GeneralSecurityException, IOException {
    Optional<PemFile> file = file(Connection.CA_PATH, "ca.pem");
    if (file.isEmpty()) {
      return null;
    }
    KeyStore store = emptyStore();
    for (Certificate authority : file.get().certificates()) {
      store.setCertificateEntry("authority" + store.size(), authority);
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  private Optional<PemFile> file(Option<Path> option, String usualName) {
    Optional<PemFile> named =
        connection.args().find(option).map(path -> new PemFile(option.name(), path));
    return named.isPresent() || certDirectory.isEmpty()
        ? named
        : Optional.of(new PemFile(CERT_PATH, Path.of(certDirectory, usualName)));
  }

  /** The store never leaves memory, and PKCS #12 would spend time on stretching its password. */
  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  /** What {@code tls} without {@code validate_certs} asks for: encryption alone. */
  private static final class AnyServer implements X509TrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      throw new CertificateException("not a server");
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
