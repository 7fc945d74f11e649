package com.example.insurance.claim;

import com.example.insurance.auth.User;
import com.example.insurance.error.ForbiddenException;
import com.example.insurance.error.NotFoundException;
import com.example.insurance.error.PaymentException;
import com.example.insurance.policy.Policy;
import com.example.insurance.policy.PolicyService;
import java.util.UUID;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.util.Assert;

@Service
public class ClaimService {
  private final ClaimRepository claims;
  private final PolicyService policies;
  private final PaymentGateway payments;
  private final ApplicationEventPublisher events;

  public ClaimService(
      ClaimRepository claims, PolicyService policies, PaymentGateway payments, ApplicationEventPublisher events) {
    this.claims = claims;
    this.policies = policies;
    this.payments = payments;
    this.events = events;
  }

  public Claim file(ClaimRequest request, User user) {
    Policy policy = policies.get(request.policyId, user);
    if (!policy.isActive()) {
      throw new IllegalStateException("Policy is not active");
    }
    return claims.save(new Claim(UUID.randomUUID().toString(), policy, request.damage));
  }

  public Claim find(String id, User user) {
    if (!user.isAdjuster()) {
      throw new ForbiddenException();
    }
    return claims.findById(id).orElseThrow(() -> new NotFoundException("Claim not found"));
  }

  public Claim approve(String id, User user) {
    Claim claim = find(id, user);
    requireUndecided(claim);
    claim.setStatus(ClaimStatus.APPROVED);
    return claims.save(claim);
  }

  public Claim deny(String id, User user) {
    Claim claim = find(id, user);
    requireUndecided(claim);
    claim.setStatus(ClaimStatus.DENIED);
    return claims.save(claim);
  }

  public synchronized Claim settle(String id, User user) {
    Claim claim = find(id, user);
    Assert.state(claim.getStatus() == ClaimStatus.APPROVED, "Claim is not approved");
    Policy policy = claim.getPolicy();
    policy.drawCover(claim.getPayout());
    try {
      payments.transfer(policy.getHolderId(), claim.getPayout());
    } catch (PaymentException e) {
      policy.restoreCover(claim.getPayout());
      throw e;
    }
    claim.setStatus(ClaimStatus.SETTLED);
    events.publishEvent(new ClaimSettled(policy.getHolderId()));
    return claims.save(claim);
  }

  private static void requireUndecided(Claim claim) {
    if (claim.getStatus() != ClaimStatus.FILED) {
      throw new IllegalStateException("Claim is already decided");
    }
  }
}
