package com.example.insurance.claim;

import java.util.logging.Logger;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

@Component
public class ClaimMailer {
  private static final Logger LOG = Logger.getLogger(ClaimMailer.class.getName());

  @EventListener
  public void onSettled(ClaimSettled event) {
    LOG.info("mail to " + event.holderId + ": your claim has been paid");
  }
}
