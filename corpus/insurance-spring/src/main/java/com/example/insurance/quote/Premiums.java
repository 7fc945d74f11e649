package com.example.insurance.quote;

public final class Premiums {
  private static final int RATE_PERCENT = 8;
  private static final int INDOOR_RATE_PERCENT = 5;
  private static final int MINIMUM_PREMIUM = 30;

  private Premiums() {}

  public static int annualPremium(int bicycleValue, boolean keptIndoors) {
    int rate = keptIndoors ? INDOOR_RATE_PERCENT : RATE_PERCENT;
    return Math.max(MINIMUM_PREMIUM, bicycleValue * rate / 100);
  }
}
