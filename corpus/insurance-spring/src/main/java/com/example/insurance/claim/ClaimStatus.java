package com.example.insurance.claim;

public enum ClaimStatus { FILED, APPROVED, DENIED, SETTLED }
