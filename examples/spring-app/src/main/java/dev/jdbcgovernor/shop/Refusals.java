package dev.jdbcgovernor.shop;

import java.sql.SQLTransientException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Tells a client to come back when a queue is full, or a wait has timed out. */
@RestControllerAdvice
class Refusals {
  /** Spring matches causes too, so it does not matter what JPA has wrapped this in. */
  @ExceptionHandler
  ResponseEntity<ProblemDetail> comeBack(SQLTransientException refusal) {
    return ResponseEntity.status(HttpStatus.SERVICE_UNAVAILABLE)
        .header(HttpHeaders.RETRY_AFTER, "1")
        .body(
            ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, refusal.getMessage()));
  }
}
