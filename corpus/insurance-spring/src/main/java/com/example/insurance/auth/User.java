package com.example.insurance.auth;

public class User {
  public enum Role { CUSTOMER, ADJUSTER }

  private final String id;
  private final Role role;

  public User(String id, Role role) {
    this.id = id;
    this.role = role;
  }

  public String getId() { return id; }

  public boolean isAdjuster() { return role == Role.ADJUSTER; }
}
