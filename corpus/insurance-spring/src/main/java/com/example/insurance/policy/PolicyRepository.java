package com.example.insurance.policy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.springframework.stereotype.Repository;

@Repository
public class PolicyRepository {
  private final Map<String, Policy> policies = new ConcurrentHashMap<>();

  public PolicyRepository() {
    save(new Policy("p1", "customer-1", 2000, 160));
    save(new Policy("p2", "customer-2", 800, 40));
  }

  public Optional<Policy> findById(String id) { return Optional.ofNullable(policies.get(id)); }

  public List<Policy> findByHolderId(String holderId) {
    return policies.values().stream().filter(p -> p.getHolderId().equals(holderId)).collect(Collectors.toList());
  }

  public Policy save(Policy policy) {
    policies.put(policy.getId(), policy);
    return policy;
  }
}
