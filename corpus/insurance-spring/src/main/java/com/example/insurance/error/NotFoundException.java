package com.example.insurance.error;

public class NotFoundException extends RuntimeException {
  public NotFoundException(String message) { super(message); }
}
