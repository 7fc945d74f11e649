package com.example.insurance.error;

import java.util.Collections;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestControllerAdvice;

@RestControllerAdvice
public class ApiExceptionHandler {
  @ExceptionHandler(NotFoundException.class)
  @ResponseStatus(HttpStatus.NOT_FOUND)
  public Map<String, String> notFound(NotFoundException e) {
    return problem(e);
  }

  @ExceptionHandler(IllegalStateException.class)
  @ResponseStatus(HttpStatus.CONFLICT)
  public Map<String, String> conflict(IllegalStateException e) {
    return problem(e);
  }

  @ExceptionHandler(IllegalArgumentException.class)
  public ResponseEntity<Map<String, String>> unprocessable(IllegalArgumentException e) {
    return ResponseEntity.unprocessableEntity().body(problem(e));
  }

  @ExceptionHandler(PaymentException.class)
  public ResponseEntity<Map<String, String>> paymentFailed(PaymentException e) {
    return ResponseEntity.status(HttpStatus.BAD_GATEWAY).body(problem(e));
  }

  private static Map<String, String> problem(Exception e) {
    return Collections.singletonMap("error", e.getMessage());
  }
}
