package com.example.insurance.policy;

import com.example.insurance.auth.User;
import com.example.insurance.error.ForbiddenException;
import com.example.insurance.error.NotFoundException;
import com.example.insurance.quote.CoverRequest;
import com.example.insurance.quote.Premiums;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;

@Service
public class PolicyService {
  private final PolicyRepository policies;

  public PolicyService(PolicyRepository policies) {
    this.policies = policies;
  }

  public List<Policy> heldBy(User user) {
    return policies.findByHolderId(user.getId());
  }

  public Policy get(String id, User user) {
    Policy policy = policies.findById(id).orElseThrow(() -> new NotFoundException("Policy not found"));
    if (!policy.getHolderId().equals(user.getId()) && !user.isAdjuster()) {
      throw new ForbiddenException();
    }
    return policy;
  }

  public Policy issue(CoverRequest request, User holder) {
    int premium = Premiums.annualPremium(request.bicycleValue, request.keptIndoors);
    return policies.save(new Policy(UUID.randomUUID().toString(), holder.getId(), request.bicycleValue, premium));
  }

  public void cancel(String id, User user) {
    Policy policy = get(id, user);
    policy.cancel();
    policies.save(policy);
  }
}
