package dev.jdbcgovernor.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A network between a client and a server on loopback, whose connections a test can stall or cut.
 */
public final class TcpProxy implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("//(?:127\\.0\\.0\\.1|localhost):(\\d+)");

  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final int serverPort;
  private final String url;
  private volatile boolean stallsNew;

  /** Starts a proxy for the server that a URL on loopback names. */
  public TcpProxy(String serverUrl) throws IOException {
    Matcher address = ADDRESS.matcher(serverUrl);
    if (!address.find()) {
      throw new IllegalArgumentException("The URL names no port on loopback");
    }
    serverPort = Integer.parseInt(address.group(1));
    url = address.replaceFirst("//127.0.0.1:" + listener.getLocalPort());
    start(this::accept);
  }

  /** The server's URL, changed to lead through the proxy. */
  public String url() {
    return url;
  }

  /** The connections that are open. */
  public List<Link> links() {
    return List.copyOf(links);
  }

  /** While this is on, a new connection is accepted and then stalls for good. */
  public void stallNewConnections(boolean on) {
    stallsNew = on;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    links.forEach(Link::cut);
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Link link = new Link(listener.accept());
        links.add(link);
        start(link::connect);
      } catch (IOException closed) {
        // The loop ends once the listener is closed.
      }
    }
  }

  private static void start(Runnable work) {
    Thread thread = new Thread(work, "tcp-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  /** One connection through the proxy. */
  public final class Link {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean stalled = stallsNew;

    private Link(Socket client) {
      this.client = client;
    }

    /** The port from which the server sees it come, as in {@code pg_stat_activity.client_port}. */
    public int port() {
      return server.getLocalPort();
    }

    /** From now on all data is dropped, and neither end learns when the other closes. */
    public void stall() {
      stalled = true;
    }

    /** Closes both ends. */
    public void cut() {
      links.remove(this);
      try (client;
          server) {
        stalled = true;
      } catch (IOException alreadyClosed) {
        // That is what was wanted.
      }
    }

    private void connect() {
      try {
        client.setTcpNoDelay(true);
        if (!stalled) {
          server.setTcpNoDelay(true);
          server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort));
          start(() -> copy(server, client));
        }
        copy(client, server);
      } catch (IOException serverIsDown) {
        cut();
      }
    }

    private void copy(Socket from, Socket to) {
      try {
        InputStream in = from.getInputStream();
        byte[] buffer = new byte[16 << 10];
        for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
          if (!stalled) {
            OutputStream out = to.getOutputStream();
            out.write(buffer, 0, length);
          }
        }
      } catch (IOException closed) {
        // One end has gone, which the lines below pass on.
      }
      if (!stalled || (from == client && !server.isConnected())) {
        cut();
      }
    }
  }
}
