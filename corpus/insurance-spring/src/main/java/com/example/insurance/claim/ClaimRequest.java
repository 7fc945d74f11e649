package com.example.insurance.claim;

import javax.validation.constraints.Min;
import javax.validation.constraints.NotNull;

public class ClaimRequest {
  @NotNull
  public String policyId;

  @Min(1)
  public int damage;
}
