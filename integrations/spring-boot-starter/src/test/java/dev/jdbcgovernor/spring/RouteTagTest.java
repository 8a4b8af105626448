package dev.jdbcgovernor.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jdbcgovernor.testing.Engine;
import dev.jdbcgovernor.testing.TestDatabase;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.web.HttpRequestHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;
import org.springframework.web.servlet.handler.SimpleUrlHandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** Rules on the tag {@code route} work with no code. One thread serves all requests. */
class RouteTagTest {
  private static final List<String> TAGS =
      Stream.of(
              "/owners/{id}",
              "/callable/{id}",
              "/stream/{id}",
              "/future/{id}",
              "/forward/{id}",
              "/function/{id}",
              "/failing/{id}",
              "*/7")
          .map(route -> "route=" + route)
          .toList();

  private static final List<String> inInterceptor = new CopyOnWriteArrayList<>();
  private static final List<String> inFilter = new CopyOnWriteArrayList<>();
  private static TestDatabase db;
  private static WebApp app;

  @RestController
  record Routes(TagProbe probe) {
    @GetMapping("/owners/{id}")
    String owner() {
      return probe.among(TAGS);
    }

    @GetMapping("/callable/{id}")
    Callable<String> callable() {
      return this::owner;
    }

    @GetMapping("/stream/{id}")
    StreamingResponseBody stream() {
      return body -> body.write(owner().getBytes(UTF_8));
    }

    @GetMapping("/future/{id}")
    CompletableFuture<String> future() {
      return CompletableFuture.completedFuture("");
    }

    @GetMapping("/forward/{id}")
    ModelAndView forward() {
      return new ModelAndView("forward:/owners/7");
    }

    @GetMapping("/failing/{id}")
    void failing() {
      throw new IllegalStateException("A fault of the application");
    }
  }

  static class Setup {
    @Bean
    RouterFunction<ServerResponse> function(Routes routes) {
      return RouterFunctions.route()
          .GET("/function/{id}", request -> ServerResponse.ok().body(routes.owner()))
          .build();
    }

    @Bean
    SimpleUrlHandlerMapping forAllOtherPaths(Routes routes) {
      HttpRequestHandler handler =
          (request, response) -> response.getWriter().print(routes.owner());
      SimpleUrlHandlerMapping mapping = new SimpleUrlHandlerMapping(Map.of(), 100);
      mapping.setDefaultHandler(handler);
      return mapping;
    }

    @Bean
    Filter beforeTheRequest(Routes routes) {
      return (request, response, chain) -> {
        inFilter.add(routes.owner());
        chain.doFilter(request, response);
      };
    }

    @Bean
    WebMvcConfigurer firstInterceptor(Routes routes) {
      HandlerInterceptor interceptor =
          new HandlerInterceptor() {
            @Override
            public boolean preHandle(
                HttpServletRequest request, HttpServletResponse response, Object handler) {
              return inInterceptor.add(routes.owner());
            }
          };
      return new WebMvcConfigurer() {
        @Override
        public void addInterceptors(InterceptorRegistry registry) {
          registry.addInterceptor(interceptor).order(Ordered.HIGHEST_PRECEDENCE);
        }
      };
    }
  }

  @BeforeAll
  static void start() throws Exception {
    db = Engine.H2.create();
    Stream<String> oneThread =
        Stream.of(
            "server.tomcat.threads.max=1",
            "server.tomcat.threads.min-spare=1",
            "spring.task.execution.pool.core-size=1");
    app =
        new WebApp(
            db,
            List.of(TagProbe.class, Routes.class, Setup.class),
            Stream.concat(oneThread, Stream.of(TagProbe.rulesFor(TAGS))).toArray(String[]::new));
  }

  @AfterAll
  static void stop() throws Exception {
    app.close();
    db.close();
  }

  @BeforeEach
  void forget() {
    inInterceptor.clear();
    inFilter.clear();
  }

  @ParameterizedTest
  @CsvSource({
    "/owners/7, route=/owners/{id}",
    "/function/7, route=/function/{id}",
    "/callable/7, route=/callable/{id}",
    "/stream/7, route=/stream/{id}",
    "/forward/7, route=/owners/{id}",
    "/unmapped/7, none"
  })
  void aHandlerHasItsPatternAndNeverThePath(String path, String tag) throws Exception {
    assertThat(app.get(path).body()).isEqualTo(tag);
  }

  @Test
  void theFirstInterceptorHasItInBothDispatchesOfAnAsyncRequest() throws Exception {
    app.get("/future/7");

    assertThat(inInterceptor).containsExactly("route=/future/{id}", "route=/future/{id}");
  }

  @Test
  void noThreadKeepsIt() throws Exception {
    for (String route : List.of("owners", "callable", "future", "forward", "failing", "owners")) {
      app.get("/" + route + "/7");
    }

    assertThat(inFilter).containsOnly("none");
    var tasks = app.context.getBean("applicationTaskExecutor", AsyncTaskExecutor.class);
    assertThat(tasks.submit(app.context.getBean(Routes.class)::owner).get()).isEqualTo("none");
  }
}
