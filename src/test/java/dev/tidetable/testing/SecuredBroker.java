package dev.tidetable.testing;

import dev.tidetable.internal.broker.Broker;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;

/** A broker with a port for each kind of security, and a plain one for the test's own clients. */
public final class SecuredBroker extends KafkaFixture implements AutoCloseable {
  /** How a client proves who it is. All four go over TLS. */
  public enum Login {
    TLS,
    MUTUAL,
    PLAIN,
    SCRAM
  }

  private static final String HOST = "127.0.0.1";
  private static final String USER = "analyst";
  private static final String MODULES = "org.apache.kafka.common.security.";

  private final String password = UUID.randomUUID().toString();
  private final Map<Login, Integer> ports = new HashMap<>();
  private final int plainPort = Processes.freePort();
  private final Path dir;
  private final Path keys;
  private final Broker broker;

  /** Keeps its key store and the clients' files in {@code dir}. */
  public SecuredBroker(Path dir) {
    this.dir = dir;
    // One self-signed pair serves as the broker's identity, the client's, and what both trust.
    this.keys = keyStore("trusted");
    this.broker = Broker.start(plainPort, null, settings());
    UserScramCredentialUpsertion user =
        new UserScramCredentialUpsertion(
            USER, new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096), password);
    Await.result(() -> admin().alterUserScramCredentials(List.of(user)).all().get());
    Await.until(
        () -> admin().describeUserScramCredentials().users().get().contains(USER), "the user");
  }

  /** The user's, and that of every key store. */
  public String password() {
    return password;
  }

  @Override
  public String bootstrap() {
    return broker.bootstrap();
  }

  public String bootstrap(Login login) {
    return HOST + ":" + ports.get(login);
  }

  public String uri(Login login, String topic) {
    return "kafka://" + bootstrap(login) + "/" + topic;
  }

  /** Client properties that work, in a map that may be changed. */
  public Map<String, String> properties(Login login) {
    Map<String, String> client = new HashMap<>();
    client.put("security.protocol", protocol(login));
    client.putAll(store("truststore"));
    switch (login) {
      case TLS -> {}
      case MUTUAL -> client.putAll(store("keystore"));
      case PLAIN, SCRAM -> {
        client.put("sasl.mechanism", mechanism(login));
        client.put(
            "sasl.jaas.config",
            "%s required username=\"%s\" password=\"%s\";"
                .formatted(module(login), USER, password));
      }
    }
    return client;
  }

  /** The path of a file for {@code --kafka-config}. */
  public String configFile(Map<String, String> client) {
    return Await.result(() -> {
      Path file = Files.createTempFile(dir, "client", ".properties");
      Properties properties = new Properties();
      properties.putAll(client);
      try (Writer out = Files.newBufferedWriter(file)) {
        properties.store(out, null);
      }
      return file.toString();
    });
  }

  /** A new key pair for this host, which nobody trusts yet. */
  public Path keyStore(String name) {
    Path file = dir.resolve(name + ".p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=" + name));
    command.addAll(List.of("-ext", "san=ip:" + HOST, "-keystore", file.toString()));
    command.addAll(List.of("-storepass:env", "STORE_PASSWORD"));
    Processes.command(command).env("STORE_PASSWORD", password).run().succeeded();
    return file;
  }

  @Override
  public void close() {
    closeAdmin();
    broker.close();
  }

  private Map<String, String> settings() {
    String controller = HOST + ":" + Processes.freePort();
    StringBuilder listeners = new StringBuilder("PLAINTEXT://" + HOST + ":" + plainPort);
    StringBuilder protocols = new StringBuilder("PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT");
    Map<String, String> settings = new HashMap<>(store("keystore"));
    settings.putAll(store("truststore"));
    for (Login login : Login.values()) {
      ports.put(login, Processes.freePort());
      listeners.append(",").append(login).append("://").append(bootstrap(login));
      protocols.append(",").append(login).append(":").append(protocol(login));
    }
    for (Login login : List.of(Login.PLAIN, Login.SCRAM)) {
      String listener = "listener.name." + login + ".";
      settings.put(lower(listener + "sasl.enabled.mechanisms"), mechanism(login));
      settings.put(
          lower(listener + mechanism(login) + ".sasl.jaas.config"),
          "%s required user_%s=\"%s\";".formatted(module(login), USER, password));
    }
    settings.put("listener.name.mutual.ssl.client.auth", "required");
    settings.put("listeners", listeners + ",CONTROLLER://" + controller);
    settings.put("advertised.listeners", listeners.toString());
    settings.put("listener.security.protocol.map", protocols.toString());
    settings.put("controller.quorum.voters", "1@" + controller);
    settings.put("num.network.threads", "1");
    return settings;
  }

  private Map<String, String> store(String kind) {
    return Map.of(
        "ssl." + kind + ".location", keys.toString(), "ssl." + kind + ".password", password);
  }

  private static String protocol(Login login) {
    return login == Login.TLS || login == Login.MUTUAL ? "SSL" : "SASL_SSL";
  }

  private static String mechanism(Login login) {
    return login == Login.PLAIN ? "PLAIN" : "SCRAM-SHA-512";
  }

  private static String module(Login login) {
    return MODULES + (login == Login.PLAIN ? "plain.PlainLoginModule" : "scram.ScramLoginModule");
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
