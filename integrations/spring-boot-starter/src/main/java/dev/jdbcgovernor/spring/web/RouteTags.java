package dev.jdbcgovernor.spring.web;

import dev.jdbcgovernor.Governor;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.context.request.async.CallableProcessingInterceptor;
import org.springframework.web.context.request.async.WebAsyncUtils;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.AsyncHandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.function.HandlerFunction;

/** Sets the tag {@code route} while Spring MVC handles a request. */
final class RouteTags implements AsyncHandlerInterceptor {
  /** The attribute with the pattern of the request's latest dispatch. */
  static final String LATEST_ROUTE = RouteTags.class.getName() + ".route";

  private static final String ROUTE = "route";
  private static final String OPEN_TAG = RouteTags.class.getName();

  /** A forward or an include is a dispatch inside another. */
  private record OpenTag(Governor.Scope scope, @Nullable OpenTag outer) {}

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    // For other kinds of handler, Spring may report the request's own path as the pattern.
    Object pattern =
        handler instanceof HandlerMethod || handler instanceof HandlerFunction
            ? request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE)
            : null;
    request.setAttribute(LATEST_ROUTE, pattern);
    OpenTag outer = (OpenTag) request.getAttribute(OPEN_TAG);
    request.setAttribute(OPEN_TAG, new OpenTag(Governor.tag(ROUTE, pattern), outer));
    WebAsyncUtils.getAsyncManager(request)
        .registerCallableInterceptor(OPEN_TAG, new CallableTag(pattern));
    return true;
  }

  @Override
  public void afterConcurrentHandlingStarted(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    closeTag(request);
  }

  @Override
  public void afterCompletion(
      HttpServletRequest request,
      HttpServletResponse response,
      Object handler,
      @Nullable Exception failure) {
    closeTag(request);
  }

  private static void closeTag(HttpServletRequest request) {
    if (request.getAttribute(OPEN_TAG) instanceof OpenTag tag) {
      tag.scope().close();
      request.setAttribute(OPEN_TAG, tag.outer());
    }
  }

  /** Tags the thread that runs a {@code Callable} or a {@code StreamingResponseBody}. */
  private static final class CallableTag implements CallableProcessingInterceptor {
    private final @Nullable Object pattern;
    private Governor.Scope scope = () -> {};

    CallableTag(@Nullable Object pattern) {
      this.pattern = pattern;
    }

    @Override
    public <T> void preProcess(NativeWebRequest request, Callable<T> task) {
      scope = Governor.tag(ROUTE, pattern);
    }

    @Override
    public <T> void postProcess(
        NativeWebRequest request, Callable<T> task, @Nullable Object result) {
      scope.close();
    }
  }
}
