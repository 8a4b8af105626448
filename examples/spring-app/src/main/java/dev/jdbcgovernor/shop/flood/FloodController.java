package dev.jdbcgovernor.shop.flood;

import dev.jdbcgovernor.Governor;
import dev.jdbcgovernor.spring.GovernedPools;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Runs one flood at a time, and reports on the latest. */
@RestController
class FloodController {
  /** How long each of the three floods lasts. */
  record Request(@Min(1) @Max(10) int seconds) {}

  private final ExecutorService runner = Executors.newSingleThreadExecutor();
  private final GovernedPools pools;
  private @Nullable Flood latest;

  FloodController(GovernedPools pools) {
    this.pools = pools;
  }

  @PostMapping("/flood")
  @ResponseStatus(HttpStatus.ACCEPTED)
  synchronized void start(@RequestBody @Valid Request request, HttpServletRequest http) {
    List<Governor> governors = pools.governors();
    if (governors.isEmpty() || progress().running()) {
      throw new ResponseStatusException(
          HttpStatus.CONFLICT,
          governors.isEmpty() ? "The governor is off" : "A flood is under way");
    }
    latest =
        new Flood(governors.get(0), http.getLocalPort(), Duration.ofSeconds(request.seconds()));
    runner.execute(latest);
  }

  @GetMapping("/flood")
  synchronized Flood.Progress progress() {
    return latest == null ? new Flood.Progress(false, List.of(), null) : latest.progress();
  }

  @EventListener(ContextClosedEvent.class)
  void stop() {
    runner.shutdownNow();
  }
}
