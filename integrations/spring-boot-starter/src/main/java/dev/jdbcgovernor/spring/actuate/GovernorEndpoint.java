package dev.jdbcgovernor.spring.actuate;

import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_BAD_REQUEST;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_INTERNAL_SERVER_ERROR;
import static org.springframework.boot.actuate.endpoint.web.WebEndpointResponse.STATUS_NOT_FOUND;

import dev.jdbcgovernor.Governor;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/**
 * The actuator endpoint {@code governor}. It is for the web alone, since the governor has an MBean
 * of its own.
 */
@WebEndpoint(id = "governor", defaultAccess = Access.READ_ONLY)
public class GovernorEndpoint {
  static final String ACCESS = "management.endpoint.governor.access";

  private static final int STATUS_FORBIDDEN = 403;
  private static final String VIEWS =
      "The views are connections, callers, activity, query-log, incidents, rules-changes, advice,"
          + " digests, predicate-columns, analyze-runs, console, timeline/<from>/<to> and query-log/<from>/<to>";

  private final NumberedGovernors governors;
  private final String application;
  private final boolean takesCommands;

  GovernorEndpoint(NumberedGovernors governors, String application, boolean takesCommands) {
    this.governors = governors;
    this.application = application;
    this.takesCommands = takesCommands;
  }

  /**
   * Shows the pools, queues and counters.
   *
   * @return those of every governor
   */
  @ReadOperation
  public Overview overview() {
    return Overview.of(application, governors.all());
  }

  /**
   * Shows a list, or the console.
   *
   * @param view {@code connections}, {@code callers}, {@code activity}, {@code query-log}, {@code
   *     incidents}, {@code rules-changes}, {@code advice}, {@code digests}, {@code
   *     predicate-columns}, {@code analyze-runs} or {@code console}
   * @return a {@link Listing}, or the page
   */
  @ReadOperation
  public WebEndpointResponse<Object> view(@Selector String view) {
    Collection<Governor> all = governors.all().values();
    return switch (view) {
      case "connections" -> new WebEndpointResponse<>(Listing.connections(all));
      case "callers" -> new WebEndpointResponse<>(Listing.callers(all));
      case "activity" -> new WebEndpointResponse<>(Listing.activity(all));
      case "query-log" -> new WebEndpointResponse<>(Listing.queryLog(all));
      case "incidents" -> new WebEndpointResponse<>(Listing.incidents(all));
      case "rules-changes" -> new WebEndpointResponse<>(Listing.rulesChanges(all));
      case "advice" -> new WebEndpointResponse<>(Listing.advice(all));
      case "digests" -> new WebEndpointResponse<>(Listing.digests(all));
      case "predicate-columns" -> new WebEndpointResponse<>(Listing.predicateColumns(all));
      case "analyze-runs" -> new WebEndpointResponse<>(Listing.analyzeRuns(all));
      default ->
          Objects.requireNonNullElse(ConsoleFiles.find(view), error(STATUS_NOT_FOUND, VIEWS));
    };
  }

  /**
   * Shows what happened between two times.
   *
   * @param view {@code timeline} or {@code query-log}
   * @param from in milliseconds since 1970
   * @param to in milliseconds since 1970
   * @return {@link Timelines}, or a {@link Listing}
   */
  @ReadOperation
  public WebEndpointResponse<Object> between(
      @Selector String view, @Selector long from, @Selector long to) {
    Map<Integer, Governor> all = governors.all();
    return switch (view) {
      case "timeline" -> new WebEndpointResponse<>(Timelines.between(all, from, to));
      case "query-log" -> new WebEndpointResponse<>(Listing.queryLog(all.values(), from, to));
      default -> error(STATUS_NOT_FOUND, VIEWS);
    };
  }

  /**
   * Runs commands on the application's only governor, all or none.
   *
   * @param script {@code CALL hg_*} and {@code GOVERNOR} commands, separated by semicolons
   * @return their warnings, or the error
   */
  @WriteOperation
  public WebEndpointResponse<Object> execute(String script) {
    Set<Integer> numbers = governors.all().keySet();
    return takesCommands && numbers.size() > 1
        ? error(STATUS_BAD_REQUEST, "Add the number of a governor to the path: one of " + numbers)
        : executeOn(numbers.stream().findFirst().orElse(1), script);
  }

  /**
   * Runs commands on one of several governors, all or none.
   *
   * @param number from the {@link #overview}
   * @param script {@code CALL hg_*} and {@code GOVERNOR} commands, separated by semicolons
   * @return their warnings, or the error
   */
  @WriteOperation
  public WebEndpointResponse<Object> executeOn(@Selector int number, String script) {
    if (!takesCommands) {
      return error(STATUS_FORBIDDEN, "Commands need " + ACCESS + "=unrestricted");
    }
    Governor governor = governors.all().get(number);
    if (governor == null) {
      return error(STATUS_NOT_FOUND, "There is no governor " + number);
    }
    try {
      List<String> warnings = governor.execute(script);
      return new WebEndpointResponse<>(OperationResponseBody.of(Map.of("warnings", warnings)));
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      return new WebEndpointResponse<>(
          OperationResponseBody.of(
              Map.of("error", String.valueOf(e.getMessage()), "sqlState", state)),
          // Class 58 is a system error: here, a rules file that cannot be replaced.
          state.startsWith("58") ? STATUS_INTERNAL_SERVER_ERROR : STATUS_BAD_REQUEST);
    }
  }

  private static WebEndpointResponse<Object> error(int status, String message) {
    return new WebEndpointResponse<>(OperationResponseBody.of(Map.of("error", message)), status);
  }
}
