package com.example.insurance.policy;

public class Policy {
  public enum Status { ACTIVE, CANCELLED }

  private final String id;
  private final String holderId;
  private final int premium;
  private int remainingCover;
  private Status status = Status.ACTIVE;

  public Policy(String id, String holderId, int cover, int premium) {
    this.id = id;
    this.holderId = holderId;
    this.remainingCover = cover;
    this.premium = premium;
  }

  public void cancel() {
    if (status == Status.CANCELLED) {
      throw new IllegalStateException("Policy is already cancelled");
    }
    status = Status.CANCELLED;
  }

  public void drawCover(int amount) {
    if (amount > remainingCover) {
      throw new IllegalStateException("Cover is used up");
    }
    remainingCover -= amount;
  }

  public void restoreCover(int amount) { remainingCover += amount; }

  public boolean isActive() { return status == Status.ACTIVE; }

  public String getId() { return id; }

  public String getHolderId() { return holderId; }

  public int getPremium() { return premium; }

  public int getRemainingCover() { return remainingCover; }
}
