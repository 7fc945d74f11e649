package com.example.insurance.policy;

import com.example.insurance.auth.User;
import com.example.insurance.quote.CoverRequest;
import java.util.List;
import javax.validation.Valid;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/policies")
public class PolicyController {
  private final PolicyService service;

  public PolicyController(PolicyService service) {
    this.service = service;
  }

  @GetMapping
  public List<Policy> listPolicies(@RequestAttribute("user") User user) {
    return service.heldBy(user);
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  public Policy issuePolicy(@Valid @RequestBody CoverRequest request, @RequestAttribute("user") User user) {
    return service.issue(request, user);
  }

  @GetMapping("/{id}")
  public Policy getPolicy(@PathVariable("id") String id, @RequestAttribute("user") User user) {
    return service.get(id, user);
  }

  @DeleteMapping("/{id}")
  public ResponseEntity<Void> cancelPolicy(@PathVariable("id") String id, @RequestAttribute("user") User user) {
    service.cancel(id, user);
    return ResponseEntity.noContent().build();
  }
}
