package com.example.insurance.claim;

public class ClaimSettled {
  final String holderId;

  ClaimSettled(String holderId) { this.holderId = holderId; }
}
