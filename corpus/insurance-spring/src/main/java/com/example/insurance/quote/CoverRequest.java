package com.example.insurance.quote;

import javax.validation.constraints.Max;
import javax.validation.constraints.Min;
import javax.validation.constraints.NotNull;
import javax.validation.constraints.Pattern;

public class CoverRequest {
  @Min(100)
  @Max(15000)
  public int bicycleValue;

  @NotNull
  @Pattern(regexp = "[0-9]{5}")
  public String postcode;

  public boolean keptIndoors;
}
