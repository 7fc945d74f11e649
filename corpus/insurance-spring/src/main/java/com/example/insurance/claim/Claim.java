package com.example.insurance.claim;

import com.example.insurance.policy.Policy;

public class Claim {
  static final int DEDUCTIBLE = 50;

  private final String id;
  private final Policy policy;
  private final int damage;
  private ClaimStatus status = ClaimStatus.FILED;

  public Claim(String id, Policy policy, int damage) {
    if (damage <= DEDUCTIBLE) {
      throw new IllegalArgumentException("Damage does not exceed the deductible");
    }
    this.id = id;
    this.policy = policy;
    this.damage = damage;
  }

  public int getPayout() { return damage - DEDUCTIBLE; }

  public String getId() { return id; }

  public Policy getPolicy() { return policy; }

  public ClaimStatus getStatus() { return status; }

  void setStatus(ClaimStatus status) { this.status = status; }
}
