package com.example.insurance.error;

public class PaymentException extends RuntimeException {
  public PaymentException(String message) { super(message); }
}
