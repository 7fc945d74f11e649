package com.example.insurance.claim;

import com.example.insurance.error.PaymentException;
import java.util.Collections;
import java.util.Set;
import org.springframework.stereotype.Component;

/** The payment provider's sandbox: it moves no money and knows one payee. */
@Component
public class PaymentGateway {
  private final Set<String> payees = Collections.singleton("customer-1");

  public void transfer(String payeeId, int amount) {
    if (!payees.contains(payeeId)) {
      throw new PaymentException("No bank account to pay " + amount + " into");
    }
  }
}
