package com.example.insurance.claim;

import com.example.insurance.policy.Policy;
import com.example.insurance.policy.PolicyRepository;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Repository;

@Repository
public class ClaimRepository {
  private final Map<String, Claim> claims = new ConcurrentHashMap<>();

  public ClaimRepository(PolicyRepository policies) {
    Policy first = policies.findById("p1").get();
    Policy second = policies.findById("p2").get();
    save(new Claim("c1", first, 400));
    save(new Claim("c2", first, 1900));
    save(new Claim("c3", second, 300));
    save(new Claim("c4", second, 120));
  }

  public Optional<Claim> findById(String id) { return Optional.ofNullable(claims.get(id)); }

  public Claim save(Claim claim) {
    claims.put(claim.getId(), claim);
    return claim;
  }
}
